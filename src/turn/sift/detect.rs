//! Extrema of the difference of Gaussians.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use fearless_simd_macros::simd;
use nalgebra::{Matrix3, Vector3};

use super::{LAYERS, Plane};
use crate::kernel::LANES;

/// Pixels this near an edge are not searched.
const BORDER: usize = 4;
/// The largest ratio of principal curvatures. Past it, a place lies on an edge and slides along it.
const EDGE_RATIO: f32 = 10.0;

/// An extremum, between pixels and between layers.
pub(super) struct Place {
    pub(super) at: [f32; 2],
    pub(super) layer: f32,
    pub(super) contrast: f32,
}

/// The places in one octave with at least `threshold` of contrast.
pub(super) fn extrema(layers: &[Plane], threshold: f32) -> Vec<Place> {
    let differences: Vec<Plane> = layers.windows(2).map(|pair| pair[1].with(&pair[0], |a, b| a - b)).collect();
    let mut places = Vec::new();
    for layer in 1..=LAYERS {
        for [x, y] in dispatch!(Level::new(), simd => peaks(simd, &differences[layer], 0.8 * threshold)) {
            let value = differences[layer].at(x, y);
            let beats = |plane: &Plane| {
                (y - 1..=y + 1).all(|y| plane.row(y)[x - 1..=x + 1].iter().all(|other| (value - other) * value > 0.0))
            };
            if beats(&differences[layer - 1]) && beats(&differences[layer + 1]) {
                places.extend(refine(&differences, [x, y, layer]).filter(|place| place.contrast >= threshold));
            }
        }
    }
    places
}

/// The pixels that are further from 0 than `floor` and than their eight neighbours.
#[simd]
fn peaks<S: Simd>(simd: S, plane: &Plane, floor: f32) -> Vec<[usize; 2]> {
    let mut found = Vec::new();
    let end = plane.width - BORDER;
    for y in BORDER..plane.height - BORDER {
        let rows = [plane.row(y - 1), plane.row(y), plane.row(y + 1)];
        for start in (BORDER..end).step_by(LANES) {
            let x = start.min(end - LANES);
            let centre = f32x16::from_slice(simd, &rows[1][x..x + LANES]);
            let mut peak = centre.abs().simd_gt(floor);
            if peak.all_false() {
                continue;
            }
            for (row, from) in [(0, 0), (0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1), (2, 2)] {
                let other = f32x16::from_slice(simd, &rows[row][x - 1 + from..][..LANES]);
                peak &= ((centre - other) * centre).simd_ge(0.0);
            }
            // Lanes that overlap the vector before have been seen.
            let mut lanes = peak.to_bitmask() >> (start - x);
            while lanes != 0 {
                found.push([start + lanes.trailing_zeros() as usize, y]);
                lanes &= lanes - 1;
            }
        }
    }
    found
}

/// Fits a quadratic round a sample, moving to a neighbour while that is nearer to its extremum.
fn refine(differences: &[Plane], mut sample: [usize; 3]) -> Option<Place> {
    let allowed = [BORDER..differences[0].width - BORDER, BORDER..differences[0].height - BORDER, 1..LAYERS + 1];
    for _ in 0..4 {
        let value = |step: Vector3<isize>| {
            let [x, y, layer] = [0, 1, 2].map(|axis| sample[axis].wrapping_add_signed(step[axis]));
            differences[layer].at(x, y)
        };
        let (unit, centre) = (|axis| Vector3::ith(axis, 1), value(Vector3::zeros()));
        let slope = Vector3::from_fn(|axis, _| (value(unit(axis)) - value(-unit(axis))) / 2.0);
        let curvature = Matrix3::from_fn(|one, other| match (unit(one), unit(other)) {
            (a, _) if one == other => value(a) + value(-a) - 2.0 * centre,
            (a, b) => (value(a + b) - value(a - b) - value(b - a) + value(-a - b)) / 4.0,
        });
        let offset = -(curvature.try_inverse()? * slope);
        if offset.iter().all(|step| step.abs() < 0.6) {
            let (trace, determinant) =
                (curvature.m11 + curvature.m22, curvature.m11 * curvature.m22 - curvature.m12.powi(2));
            let [x, y, layer] = [0, 1, 2].map(|axis| sample[axis] as f32 + offset[axis]);
            let place = Place { at: [x, y], layer, contrast: (centre + slope.dot(&offset) / 2.0).abs() };
            return (trace * trace * EDGE_RATIO < (EDGE_RATIO + 1.0).powi(2) * determinant).then_some(place);
        }
        for axis in 0..3 {
            let moved = sample[axis].checked_add_signed(offset[axis].round() as isize);
            sample[axis] = moved.filter(|at| allowed[axis].contains(at))?;
        }
    }
    None
}
