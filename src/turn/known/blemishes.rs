//! Placing a photo among a taught object's pictures, pixel by pixel.
//!
//! On a round object, HOG and flow are both drowned by what does not turn: the outline, the shading
//! and the highlights. Once a photo is laid exactly over a taught view those cancel, and the
//! blemishes that are left tell the views apart.

use nalgebra::{Matrix4, Vector4};

use super::circle::Circle;
use crate::turn::plane::Plane;
use crate::{Azimuth, Picture, Region};

/// The side that pictures are compared at.
const SIDE: usize = 48;
/// Azimuths tried between two taught views.
const STEPS: usize = 8;
/// Rounds of Gauss-Newton that lay a photo over a view.
const ROUNDS: usize = 5;
/// The difference of colour, in levels, at which a pixel is half believed to be hidden or background.
const OUTLIER: f32 = 10.0;
/// The difference at which a pixel counts as half wrong.
const NOISE: f32 = 6.0;
/// How many more wrong pixels make an azimuth e times less likely.
const SOFTNESS: f32 = 9.0;

type Colour = [f32; 3];

fn planes(picture: &Picture<'_>, region: Region) -> [Plane; 3] {
    let square = picture.resample(region, SIDE, SIDE);
    [0, 1, 2].map(|at| Plane::of(&square, |colour| colour[at]).blurred(0.8))
}

fn squared(colour: Colour) -> f32 {
    colour.iter().map(|value| value * value).sum()
}

/// Each pixel of `photo` less that of `view`, after the shift, stretch and gain that best lay one on the other.
fn residuals(photo: &[Plane; 3], view: &[Plane; 3]) -> Vec<Colour> {
    let slopes = view.each_ref().map(Plane::slopes);
    let (mut warp, mut gain, mut residuals) = (Vector4::<f32>::zeros(), 1.0, vec![[0.0; 3]; SIDE * SIDE]);
    for _ in 0..ROUNDS {
        let (mut system, mut pull, mut levels) = (Matrix4::identity(), Vector4::zeros(), [1.0; 2]);
        for (at, residual) in residuals.iter_mut().enumerate() {
            let [x, y] = [at % SIDE, at / SIDE].map(|at| at as f32);
            let [across, down] = [x, y].map(|at| 2.0 * at / SIDE as f32 - 1.0);
            let (x, y) = (x + warp[0] + warp[1] * across, y + warp[2] + warp[3] * down);
            let seen = photo.each_ref().map(|plane| gain * plane.between(x, y));
            *residual = std::array::from_fn(|colour| seen[colour] - view[colour].values[at]);
            let trust = (1.0 + squared(*residual) / OUTLIER.powi(2)).recip();
            for colour in 0..3 {
                let [dx, dy] = slopes[colour].each_ref().map(|slope| 0.5 * slope.values[at]);
                let slope = Vector4::new(dx, dx * across, dy, dy * down);
                system += trust * slope * slope.transpose();
                pull += trust * residual[colour] * slope;
                levels[0] += trust * trust * view[colour].values[at];
                levels[1] += trust * trust * seen[colour];
            }
        }
        warp -= system.cholesky().map_or(Vector4::zeros(), |system| system.solve(&pull));
        gain *= levels[0] / levels[1];
    }
    residuals
}

/// The azimuth of the object in `region` of `photo`, on the `arcs` between its taught `pictures`. Those
/// are in order round the circle, and an arc is the index of the picture that it starts at.
pub(super) fn place(
    photo: &Picture<'_>,
    region: Region,
    pictures: &[(Azimuth, Picture<'_>)],
    arcs: &[usize],
) -> Circle {
    let (photo, mut laid) = (planes(photo, region.grown(0.1)), vec![None; pictures.len()]);
    let mut costs = Vec::new();
    for &first in arcs {
        let ends = [first, (first + 1) % pictures.len()];
        let [from, to] = ends.map(|end| {
            let view = &pictures[end].1;
            laid[end].get_or_insert_with(|| residuals(&photo, &planes(view, view.frame()))).clone()
        });
        let [start, end] = ends.map(|end| pictures[end].0);
        for share in (0..STEPS).map(|step| step as f32 / STEPS as f32) {
            let wrong = |(from, to): (&Colour, &Colour)| {
                let left = squared(std::array::from_fn(|colour| from[colour] + share * (to[colour] - from[colour])));
                left / (left + NOISE.powi(2))
            };
            let cost: f32 = from.iter().zip(&to).map(wrong).sum();
            costs.push((start.turned(f64::from(share) * start.turn_to(end)), cost));
        }
    }
    let least = costs.iter().map(|(_, cost)| *cost).fold(f32::MAX, f32::min);
    Circle::of_views(costs.into_iter().map(|(azimuth, cost)| (azimuth, ((least - cost) / SOFTNESS).exp())))
}
