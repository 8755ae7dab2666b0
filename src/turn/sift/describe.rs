//! A keypoint's directions and descriptor, from gradients on a grid that turns and scales with it.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI, TAU};

use super::Plane;

/// The length of a descriptor.
pub(super) const LENGTH: f32 = 512.0;

/// The gradients on a square grid of `SIDE` samples a side.
struct Gradients<const SIDE: usize> {
    /// Faded by a Gaussian round the grid's centre.
    lengths: [[f32; SIDE]; SIDE],
    /// In turns, from 0 to 1.
    directions: [[f32; SIDE]; SIDE],
}

impl<const SIDE: usize> Gradients<SIDE> {
    /// `step` leads from one sample to the next along a row, and `fade` is in samples.
    fn new(plane: &Plane, centre: [f32; 2], step: [f32; 2], fade: f32) -> Self {
        let middle = (SIDE + 1) as f32 / 2.0;
        let mut samples = [[0.0; 18]; 18];
        for (row, samples) in samples[..SIDE + 2].iter_mut().enumerate() {
            for (column, sample) in samples[..SIDE + 2].iter_mut().enumerate() {
                let (along, down) = (column as f32 - middle, row as f32 - middle);
                *sample = plane.between(
                    centre[0] + along * step[0] - down * step[1],
                    centre[1] + along * step[1] + down * step[0],
                );
            }
        }
        let weights: [f32; SIDE] = std::array::from_fn(|at| (-0.5 * ((at as f32 + 1.0 - middle) / fade).powi(2)).exp());
        let mut gradients = Self { lengths: [[0.0; SIDE]; SIDE], directions: [[0.0; SIDE]; SIDE] };
        for y in 0..SIDE {
            for x in 0..SIDE {
                let (across, down) =
                    (samples[y + 1][x + 2] - samples[y + 1][x], samples[y + 2][x + 1] - samples[y][x + 1]);
                gradients.lengths[y][x] = (across * across + down * down).sqrt() * weights[x] * weights[y];
                gradients.directions[y][x] = direction(across, down) / TAU;
            }
        }
        gradients
    }
}

/// The angle of a vector from 0 to 2 pi, within a quarter of a degree, in a form that vectorises.
#[inline(always)]
fn direction(x: f32, y: f32) -> f32 {
    let steep = y.abs() > x.abs();
    let ratio = if steep { x.abs() } else { y.abs() } / (if steep { y.abs() } else { x.abs() } + 1e-12);
    let angle = ratio * (FRAC_PI_4 + 0.273 * (1.0 - ratio));
    let angle = if steep { FRAC_PI_2 - angle } else { angle };
    let angle = if x < 0.0 { PI - angle } else { angle };
    if y < 0.0 { TAU - angle } else { angle }
}

/// Shares `weight` between the two bins on either side of `direction`, which is in turns.
#[inline(always)]
fn vote<const BINS: usize>(bins: &mut [f32; BINS], direction: f32, weight: f32) {
    let at = direction * BINS as f32;
    let (lower, past) = (at as i32 as usize, at - at as i32 as f32);
    bins[lower % BINS] += weight * (1.0 - past);
    bins[(lower + 1) % BINS] += weight * past;
}

/// The directions, in radians, with at least 80% of the strongest one's gradient.
pub(super) fn directions(plane: &Plane, centre: [f32; 2], size: f32) -> Vec<f32> {
    const BINS: usize = 36;
    let gradients = Gradients::<12>::new(plane, centre, [0.6 * size, 0.0], 2.5);
    let mut bins = [0.0; BINS];
    for (direction, length) in gradients.directions.as_flattened().iter().zip(gradients.lengths.as_flattened()) {
        vote(&mut bins, *direction, *length);
    }
    let round = |bins: &[f32; BINS], at: usize| [bins[(at + BINS - 1) % BINS], bins[at], bins[(at + 1) % BINS]];
    for _ in 0..2 {
        bins = std::array::from_fn(|at| round(&bins, at).iter().sum::<f32>() + bins[at]);
    }
    let most = bins.into_iter().fold(0.0, f32::max);
    let peak = |at: usize| {
        let [before, here, after] = round(&bins, at);
        let offset = 0.5 * (before - after) / (before - 2.0 * here + after);
        (here >= 0.8 * most && here > before && here > after).then_some((at as f32 + offset) * TAU / BINS as f32)
    };
    (0..BINS).filter_map(peak).collect()
}

/// The square roots of the histogram's shares (Arandjelović and Zisserman's RootSIFT), so that a
/// dot product is the Hellinger kernel.
pub(super) fn descriptor(plane: &Plane, centre: [f32; 2], size: f32, angle: f32) -> [i16; 128] {
    let gradients = Gradients::<16>::new(plane, centre, [angle.cos(), angle.sin()].map(|part| part * 0.75 * size), 8.0);
    // A sample is shared between two cells each way. The ring of cells outside is dropped.
    let share = |sample: usize| ((sample + 2) / 4, ((sample + 2) % 4) as f32 / 4.0 + 0.125);
    let mut cells = [[[0.0f32; 8]; 6]; 6];
    for y in 0..16 {
        let mut votes = [[0.0; 8]; 16];
        (0..16).for_each(|x| vote(&mut votes[x], gradients.directions[y][x], gradients.lengths[y][x]));
        let mut row = [[0.0; 8]; 6];
        for (x, votes) in votes.iter().enumerate() {
            let (cell, past) = share(x);
            add(&mut row[cell], votes, 1.0 - past);
            add(&mut row[cell + 1], votes, past);
        }
        let (cell, past) = share(y);
        add(cells[cell].as_flattened_mut(), row.as_flattened(), 1.0 - past);
        add(cells[cell + 1].as_flattened_mut(), row.as_flattened(), past);
    }
    let histogram: [f32; 128] = std::array::from_fn(|at| cells[at / 32 + 1][at / 8 % 4 + 1][at % 8]);
    let gain = LENGTH * LENGTH / (histogram.iter().sum::<f32>() + 1e-12);
    histogram.map(|value| ((value * gain).sqrt() + 0.5) as i16)
}

#[inline(always)]
fn add(sums: &mut [f32], values: &[f32], weight: f32) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value);
}
