//! From votes to channels: each cell is normalised by the four blocks of 2 by 2 cells that hold it.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, i32x4};
use fearless_simd_macros::simd;

use super::vote::Histogram;
use super::{CHANNELS, DIRECTIONS};
use crate::features::FeatureMap;

/// Keeps a blank block's norm above zero.
pub(super) const EPSILON: f32 = 1e-4;
/// The most that a normalised vote counts for.
pub(super) const CLIP: f32 = 0.2;
/// One over the square root of the number of directions.
pub(super) const ENERGY_SCALE: f32 = 0.2357;

/// `histograms` has one more cell all round than `rows` by `columns`, and the result one fewer.
#[simd]
pub(super) fn normalise<S: Simd>(simd: S, histograms: &[Histogram], rows: usize, columns: usize) -> FeatureMap {
    let stride = columns + 2;
    let mut energies = vec![0.0; histograms.len()];
    for (energy, histogram) in energies.iter_mut().zip(histograms) {
        let [a, b, c] = unsigned(simd, histogram);
        *energy = (a * a + b * b + c * c).reduce_sum();
    }
    // A block is named by its upper left cell.
    let mut gains = vec![0.0; histograms.len() - stride - 1];
    let pairs = energies.iter().zip(&energies[1..]).zip(energies[stride..].iter().zip(&energies[stride + 1..]));
    for (gain, ((a, b), (c, d))) in gains.iter_mut().zip(pairs) {
        *gain = 1.0 / (a + b + c + d + EPSILON).sqrt();
    }

    let mut map = FeatureMap::zeros(rows - 2, columns - 2, CHANNELS);
    for (row, cells) in map.values.as_chunks_mut::<32>().0.chunks_exact_mut(columns - 2).enumerate() {
        for (column, cell) in cells.iter_mut().enumerate() {
            let at = (row + 2) * stride + column + 2;
            let gains = [gains[at], gains[at - stride], gains[at - 1], gains[at - stride - 1]];
            let mut totals = [f32x4::splat(simd, 0.0); 4];
            for (votes, channels) in histograms[at].as_chunks::<4>().0.iter().zip(cell.as_chunks_mut().0) {
                let clipped = clipped(f32x4::load_array_ref(simd, votes), gains);
                half_sum(clipped).store_array(channels);
                for (total, value) in totals.iter_mut().zip(clipped) {
                    *total += value;
                }
            }
            for (votes, channels) in
                unsigned(simd, &histograms[at]).into_iter().zip(cell[DIRECTIONS..].as_chunks_mut().0)
            {
                half_sum(clipped(votes, gains)).store_array(channels);
            }
            for (channel, total) in cell[CHANNELS - 4..].iter_mut().zip(totals) {
                *channel = ENERGY_SCALE * total.reduce_sum();
            }
        }
    }
    map
}

/// The nine sums of opposite directions, then zeros.
#[inline(always)]
fn unsigned<S: Simd>(simd: S, votes: &Histogram) -> [f32x4<S>; 3] {
    [
        f32x4::from_slice(simd, &votes[..4]) + f32x4::from_slice(simd, &votes[9..13]),
        f32x4::from_slice(simd, &votes[4..8]) + f32x4::from_slice(simd, &votes[13..17]),
        f32x4::load_array(simd, [votes[8] + votes[17], 0.0, 0.0, 0.0]),
    ]
}

#[inline(always)]
fn clipped<S: Simd>(votes: f32x4<S>, gains: [f32; 4]) -> [f32x4<S>; 4] {
    let mut clipped = [votes; 4];
    for (value, gain) in clipped.iter_mut().zip(gains) {
        // Votes are never negative, so they compare as their bits do.
        *value = (votes * gain).bitcast::<i32x4<S>>().min(CLIP.to_bits().cast_signed()).bitcast();
    }
    clipped
}

#[inline(always)]
fn half_sum<S: Simd>([a, b, c, d]: [f32x4<S>; 4]) -> f32x4<S> {
    (a + b + c + d) * 0.5
}
