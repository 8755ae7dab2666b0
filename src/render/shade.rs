//! Colouring the pixels that a mesh covers.

use super::mesh::{Mesh, bounds};
use super::raster::{Hit, rasterise};
use super::{Camera, Vector};
use crate::{Picture, Region};

/// One distant lamp and an even glow.
#[derive(Clone, Debug)]
pub(crate) struct Light {
    /// Of length 1, towards the lamp, in the camera's axes.
    pub(crate) direction: Vector,
    pub(crate) ambient: f32,
    pub(crate) diffuse: f32,
    pub(crate) gloss: f32,
}

impl Default for Light {
    fn default() -> Self {
        Self { direction: Vector::new(-0.35, 0.65, 0.68).normalize(), ambient: 0.42, diffuse: 0.62, gloss: 0.2 }
    }
}

/// A point on a mesh, in the mesh's own axes, for a painter to colour.
#[cfg_attr(not(feature = "train"), allow(dead_code, reason = "only training paints meshes"))]
pub(crate) struct Surface {
    pub(crate) point: Vector,
    pub(crate) normal: Vector,
    pub(crate) part: u32,
    /// What the mesh's material gives, from 0 to 1.
    pub(crate) colour: Vector,
}

impl Picture<'_> {
    /// The colour, from 0 to 1, at a place across and down the picture, which repeats.
    pub(crate) fn texel(&self, across: f32, down: f32) -> Vector {
        let at = |place: f32, count: usize| (((place - place.floor()) * count as f32) as usize).min(count - 1);
        let [red, green, blue, _] = self.pixels()[at(down, self.height()) * self.width() + at(across, self.width())];
        Vector::new(red.into(), green.into(), blue.into()) / 255.0
    }
}

impl Mesh {
    /// Draws it on `canvas`, as large as fits in `area` and in the colours that `paint` gives. Returns its box.
    pub(crate) fn draw(
        &self,
        canvas: &mut Picture<'_>,
        area: Region,
        camera: Camera,
        light: &Light,
        paint: impl Fn(&Surface) -> Vector,
    ) -> Region {
        let mut points = camera.project(&self.points);
        let (low, high) = bounds(&points);
        let scale = (area.width() as f32 / (high.x - low.x)).min(area.height() as f32 / (high.y - low.y));
        let centre = Vector::new((area.x() + area.width() / 2.0) as f32, (area.y() + area.height() / 2.0) as f32, 0.0);
        let place = |point: Vector| ((point - (low + high) / 2.0) * scale + centre).xy().push(point.z);
        points.iter_mut().for_each(|point| *point = place(*point));

        let rotation = camera.rotation().inverse();
        let (lamp, eye) = (rotation * light.direction, rotation * Vector::z() * camera.distance.max(1.0) as f32);
        let halfway = (lamp + eye.normalize()).normalize();
        let hits = rasterise(&points, &self.triangles, canvas.width(), canvas.height());
        for (pixel, hit) in canvas.pixels_mut().iter_mut().zip(&hits).filter(|(_, hit)| hit.nearness > 0.0) {
            let surface = self.surface(hit, eye);
            // Light wraps a little way round, so that the shaded side keeps its shape.
            let lit = light.ambient + light.diffuse * ((surface.normal.dot(&lamp) + 0.4) / 1.4).max(0.0);
            let shine = light.gloss * surface.normal.dot(&halfway).max(0.1).powi(32);
            let colour = (paint(&surface) * lit).add_scalar(shine) * 255.0;
            *pixel = [colour.x as u8, colour.y as u8, colour.z as u8, 255];
        }
        let (low, high) = (place(low), place(high));
        Region::from_edges([low.x, low.y, high.x, high.y].map(f64::from)).unwrap_or(area)
    }

    fn surface(&self, hit: &Hit, eye: Vector) -> Surface {
        let index = hit.triangle as usize;
        let (triangle, shares) = (&self.triangles[index], hit.shares.map(|share| share / hit.nearness));
        let blend = |[a, b, c]: [Vector; 3]| a * shares[0] + b * shares[1] + c * shares[2];
        let point = blend(triangle.corners.map(|corner| self.points[corner as usize]));
        let normal = blend(self.normals[index]).normalize();
        let material = &self.materials[triangle.material as usize];
        let colour = material.texture.as_ref().map_or(material.colour, |texture| {
            let place = blend(triangle.texture_places.map(|[across, down]| Vector::new(across, down, 0.0)));
            material.colour.component_mul(&texture.texel(place.x, place.y))
        });
        Surface { point, normal: normal * normal.dot(&(eye - point)).signum(), part: self.parts[index], colour }
    }
}
