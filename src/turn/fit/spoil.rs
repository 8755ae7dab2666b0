//! Making a photo harder: hiding part of the object, moving it, and changing the light.

use fastrand::Rng;

use crate::turn::plane::Plane;
use crate::turn::view::extent;
use crate::{Picture, Region};

/// A number from `low` to `high`.
pub(super) fn between(random: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * random.f64()
}

/// The box round what differs from the top left corner's colour. On a busy background that is the frame.
fn object(picture: &Picture<'_>) -> Region {
    let corner = picture.pixels()[0].map(f32::from);
    let difference = |colour: [f32; 3]| (0..3).map(|at| (colour[at] - corner[at]).abs()).fold(0.0, f32::max);
    extent(&Plane::of(picture, difference), 25.0, picture.frame()).unwrap_or(picture.frame())
}

/// Paints a band of one random grey from a random side, over `share` of the object's extent.
pub fn hidden(picture: &Picture<'_>, share: f64, random: &mut Rng) -> Picture<'static> {
    let (side, grey, edges) = (random.usize(..4), random.u8(..), object(picture).edges());
    let border = edges[side] + share * (edges[(side + 2) % 4] - edges[side]);
    Picture::from_fn(picture.width(), picture.height(), |x, y| {
        let [red, green, blue, _] = picture.pixels()[y * picture.width() + x];
        let covered = share > 0.0 && ([x, y][side % 2] as f64 + 0.5 < border) == (side < 2);
        if covered { [grey; 3] } else { [red, green, blue] }
    })
}

/// The picture shrunk by up to 30% and shifted in its frame, with its brightness times 0.6 to 1.3.
/// What comes into the frame has the colour of the top left corner.
pub fn disturbed(picture: &Picture<'_>, random: &mut Rng) -> Picture<'static> {
    let (scale, gain) = (between(random, 0.7, 1.0), between(random, 0.6, 1.3) as f32);
    let size = [picture.width(), picture.height()];
    let [width, height] = size.map(|side| (side as f64 * scale).round() as usize);
    let (small, left, top) =
        (picture.resized(width, height), random.usize(..=size[0] - width), random.usize(..=size[1] - height));
    Picture::from_fn(size[0], size[1], |x, y| {
        let (x, y) = (x.wrapping_sub(left), y.wrapping_sub(top));
        let pixel = if x < width && y < height { small.pixels()[y * width + x] } else { picture.pixels()[0] };
        [0, 1, 2].map(|at| (f32::from(pixel[at]) * gain) as u8)
    })
}

/// The picture as a camera that leans by `degrees` would see it.
pub(super) fn rolled(picture: &Picture<'_>, degrees: f64) -> Picture<'static> {
    let planes = [0, 1, 2].map(|at| Plane::of(picture, |colour| colour[at]));
    let (sine, cosine) = (degrees as f32).to_radians().sin_cos();
    let centre = [picture.width(), picture.height()].map(|side| side as f32 / 2.0);
    Picture::from_fn(picture.width(), picture.height(), |x, y| {
        let (x, y) = (x as f32 - centre[0], y as f32 - centre[1]);
        let (x, y) = (centre[0] + cosine * x - sine * y, centre[1] + sine * x + cosine * y);
        planes.each_ref().map(|plane| plane.between(x, y).round() as u8)
    })
}

/// A change made alike to all views of an object, so that it passes for another object.
pub(super) struct Disguise {
    channels: [usize; 3],
    stretch: f64,
    negative: bool,
}

impl Disguise {
    pub(super) fn new(random: &mut Rng) -> Self {
        let mut channels = [0, 1, 2];
        random.shuffle(&mut channels);
        Self { channels, stretch: between(random, -0.2, 0.2).exp(), negative: random.f32() < 0.15 }
    }

    pub(super) fn put_on(&self, picture: &Picture<'_>) -> Picture<'static> {
        let width = (picture.width() as f64 * self.stretch).round() as usize;
        let stretched = picture.resized(width, picture.height());
        Picture::from_fn(width, picture.height(), |x, y| {
            self.channels.map(|at| stretched.pixels()[y * width + x][at] ^ if self.negative { 255 } else { 0 })
        })
    }
}
