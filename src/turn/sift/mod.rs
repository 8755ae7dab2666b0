//! SIFT keypoints and their matching (Lowe, "Distinctive Image Features from Scale-Invariant
//! Keypoints", 2004).

mod describe;
mod detect;
mod matching;

pub(super) use matching::{Match, matches};

use super::plane::{Plane, luma};
use crate::Picture;
use crate::kernel::LANES;

/// Scales searched in an octave.
const LAYERS: usize = 3;
/// The blur of an octave's first layer, in its pixels.
const SIGMA: f32 = 1.6;
/// The most places that are described. The strongest are kept.
const MOST_PLACES: usize = 300;
/// The longest side of the first octave. A small picture is doubled, as far as that allows.
const FIRST_OCTAVE: usize = 320;

/// A place that can be found again.
#[derive(Clone, Debug)]
pub(super) struct Keypoint {
    /// In pixels of the picture, from its top left corner.
    pub(super) at: [f32; 2],
    /// Its scale, in pixels of the picture.
    pub(super) size: f32,
    /// Its direction, in radians.
    pub(super) angle: f32,
    /// 4 x 4 cells of 8 directions, with a length of [`describe::LENGTH`].
    descriptor: [i16; 128],
}

/// The blur of `layer`, in its octave's pixels.
fn sigma(layer: f32) -> f32 {
    SIGMA * (layer / LAYERS as f32).exp2()
}

pub(super) fn keypoints(picture: &Picture<'_>) -> Vec<Keypoint> {
    let zoom = (FIRST_OCTAVE as f32 / picture.width().max(picture.height()) as f32).min(2.0);
    let [width, height] = [picture.width(), picture.height()].map(|side| (side as f32 * zoom).round() as usize);
    if width.min(height) < 2 * LANES {
        return Vec::new();
    }
    let grey = Plane::of(&picture.resized(width, height), luma);
    // The threshold follows the picture's contrast, so that a darker copy has the same keypoints.
    let threshold = (0.04 * grey.with(&grey, |a, b| a * b).mean().sqrt().min(100.0)).max(0.5) / LAYERS as f32;
    let octaves = pyramid(grey.blurred((SIGMA.powi(2) - (0.5 * zoom.max(1.0)).powi(2)).sqrt()));

    let mut places: Vec<_> = (octaves.iter().enumerate())
        .flat_map(|(octave, layers)| detect::extrema(layers, threshold).into_iter().map(move |place| (octave, place)))
        .collect();
    places.sort_by(|a, b| b.1.contrast.total_cmp(&a.1.contrast));
    places.truncate(MOST_PLACES);

    let pixel = [picture.width() as f32 / width as f32, picture.height() as f32 / height as f32];
    let mut found = Vec::new();
    for (octave, place) in places {
        let (plane, size) = (&octaves[octave][place.layer.round() as usize], sigma(place.layer));
        let step = (1 << octave) as f32;
        found.extend(describe::directions(plane, place.at, size).into_iter().map(|angle| Keypoint {
            at: [0, 1].map(|axis| (place.at[axis] * step + 0.5) * pixel[axis]),
            size: size * step * pixel[0],
            angle,
            descriptor: describe::descriptor(plane, place.at, size, angle),
        }));
    }
    found
}

/// Octaves of `LAYERS + 3` ever more blurred planes.
fn pyramid(mut first: Plane) -> Vec<Vec<Plane>> {
    let mut octaves = Vec::new();
    while first.width.min(first.height) >= 2 * LANES {
        let mut layers = vec![first];
        for layer in 0..LAYERS + 2 {
            let added = (sigma(layer as f32 + 1.0).powi(2) - sigma(layer as f32).powi(2)).sqrt();
            layers.push(layers[layer].blurred(added));
        }
        first = layers[LAYERS].halved();
        octaves.push(layers);
    }
    octaves
}
