use std::collections::HashMap;

use super::Vector;
use crate::{Error, Picture, Result};

/// The most triangles that a mesh may have.
pub const MAX_TRIANGLES: usize = 5_000_000;

/// Triangles with their materials, centred, with a longest side of 1.
#[derive(Clone, Debug)]
pub struct Mesh {
    pub(super) points: Vec<Vector>,
    pub(super) triangles: Vec<Triangle>,
    pub(super) materials: Vec<Material>,
    /// For each triangle: the normals at its corners, and which connected part it is in.
    pub(super) normals: Vec<[Vector; 3]>,
    pub(super) parts: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Triangle {
    pub(super) corners: [u32; 3],
    /// Across and down the texture, from 0 to 1, repeating.
    pub(super) texture_places: [[f32; 2]; 3],
    pub(super) material: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Material {
    /// From 0 to 1. It multiplies the texture.
    pub(super) colour: Vector,
    pub(super) texture: Option<std::sync::Arc<Picture<'static>>>,
}

impl Default for Material {
    fn default() -> Self {
        Self { colour: Vector::repeat(0.7), texture: None }
    }
}

pub(super) fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::Input(format!("the mesh cannot be read: {cause}"))
}

pub(super) fn missing(name: &str) -> Error {
    unreadable(format!("it needs the file \"{name}\" beside it"))
}

pub(super) fn decode_texture(bytes: &[u8]) -> Result<std::sync::Arc<Picture<'static>>> {
    let image = image::load_from_memory(bytes).map_err(|error| unreadable(format!("in a texture, {error}")))?;
    let (width, height) = (image.width() as usize, image.height() as usize);
    Ok(Picture::new(image.into_rgba8().into_raw(), width, height)?.into())
}

impl Mesh {
    /// Every triangle's material is among `materials`.
    pub(super) fn new(given: &[Vector], mut triangles: Vec<Triangle>, materials: Vec<Material>) -> Result<Self> {
        if triangles.len() > MAX_TRIANGLES {
            return Err(unreadable(format!("it has over {MAX_TRIANGLES} triangles")));
        }
        // Files repeat a point along seams. Joining the repeats lets shading and parts cross them.
        let (mut places, mut points) = (HashMap::new(), Vec::new());
        for corner in triangles.iter_mut().flat_map(|triangle| &mut triangle.corners) {
            let point = given.get(*corner as usize).filter(|point| point.norm().is_finite());
            let point = point.ok_or_else(|| unreadable("a triangle's corner is missing or not finite"))?;
            *corner = *places.entry(point.map(f32::to_bits)).or_insert_with(|| {
                points.push(*point);
                points.len() as u32 - 1
            });
        }
        if !centre(&mut points) {
            return Err(unreadable("it has no triangles"));
        }
        let (normals, parts) = (normals(&points, &triangles), parts(points.len(), &triangles));
        Ok(Self { points, triangles, materials, normals, parts })
    }

    /// With each point moved a little. It is shaded as it was.
    #[cfg(feature = "train")]
    pub(crate) fn reshaped(&self, change: impl Fn(Vector) -> Vector) -> Self {
        let mut mesh = self.clone();
        mesh.points.iter_mut().for_each(|point| *point = change(*point));
        centre(&mut mesh.points);
        mesh
    }

    /// Whether any of its materials has a texture or a colour of its own.
    pub fn is_coloured(&self) -> bool {
        self.materials
            .iter()
            .any(|material| material.texture.is_some() || material.colour != Material::default().colour)
    }
}

/// The least and greatest of each coordinate.
pub(super) fn bounds(points: &[Vector]) -> (Vector, Vector) {
    points.iter().fold((Vector::repeat(f32::MAX), Vector::repeat(f32::MIN)), |(low, high), point| {
        (low.inf(point), high.sup(point))
    })
}

/// Returns whether the points have any extent.
fn centre(points: &mut [Vector]) -> bool {
    let (low, high) = bounds(points);
    let longest = (high - low).max();
    points.iter_mut().for_each(|point| *point = (*point - (low + high) / 2.0) / longest);
    longest.is_normal() && longest > 0.0
}

/// Smooth except across creases. Windings need not agree, so a neighbour counts whichever way it faces.
fn normals(points: &[Vector], triangles: &[Triangle]) -> Vec<[Vector; 3]> {
    const CREASE_COSINE: f32 = 0.75;
    const MOST_NEIGHBOURS: usize = 24;
    let face = |triangle: &Triangle| {
        let [a, b, c] = triangle.corners.map(|corner| points[corner as usize]);
        (b - a).cross(&(c - a)).try_normalize(0.0).unwrap_or_else(Vector::y)
    };
    let mut around = vec![Vec::new(); points.len()];
    for triangle in triangles {
        triangle.corners.iter().for_each(|&corner| around[corner as usize].push(face(triangle)));
    }
    let smooth = |own: Vector, corner: u32| {
        let neighbours = around[corner as usize].iter().take(MOST_NEIGHBOURS);
        let alike = neighbours.filter(|other| other.dot(&own).abs() > CREASE_COSINE);
        alike.fold(own * 1e-3, |sum, other| sum + other * other.dot(&own).signum()).normalize()
    };
    triangles.iter().map(|triangle| triangle.corners.map(|corner| smooth(face(triangle), corner))).collect()
}

fn parts(points: usize, triangles: &[Triangle]) -> Vec<u32> {
    fn root(parents: &mut [u32], mut point: u32) -> u32 {
        while parents[point as usize] != point {
            parents[point as usize] = parents[parents[point as usize] as usize];
            point = parents[point as usize];
        }
        point
    }
    let mut parents: Vec<u32> = (0..points as u32).collect();
    for triangle in triangles {
        let [first, second, third] = triangle.corners.map(|corner| root(&mut parents, corner));
        parents[second as usize] = first;
        parents[third as usize] = first;
    }
    triangles.iter().map(|triangle| root(&mut parents, triangle.corners[0])).collect()
}
