//! Multiplying by a [`Matrix`]: inputs are rounded to 16 bits a few rows at a time, and each
//! instruction then multiplies and adds a pair of them in every lane.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, i16x32, i32x8, i32x16};
use fearless_simd_macros::simd;

use super::{Activation, LANES, Matrix, padded};

/// How many rows share a scale. It is the same on every instruction set, so their sums agree.
const GROUP: usize = 8;

/// Adding this to a small float leaves the nearest whole number in the low bits.
const ROUNDER: f32 = 12_582_912.0;

impl Matrix {
    /// The map of one vector. Neither it nor the result is padded.
    pub(crate) fn map(&self, input: &[f32]) -> Vec<f32> {
        let mut row = input.to_vec();
        row.resize(padded(self.inputs()), 0.0);
        let mut output = self.map_rows(&row, Activation::Linear);
        output.truncate(self.outputs());
        output
    }

    /// The map of each padded row of `input`, as padded rows.
    pub(crate) fn map_rows(&self, input: &[f32], activation: Activation) -> Vec<f32> {
        let mut output = vec![0.0; input.len() / padded(self.inputs()) * padded(self.outputs())];
        self.map_into(Level::new(), input, activation, &mut output);
        output
    }

    /// As [`Self::map_rows`], into `output`.
    pub(crate) fn map_into(&self, level: Level, input: &[f32], activation: Activation, output: &mut [f32]) {
        dispatch!(level, simd => product(simd, self, input, activation, output));
    }
}

#[simd]
fn product<S: Simd>(simd: S, matrix: &Matrix, input: &[f32], activation: Activation, output: &mut [f32]) {
    let (across, wide) = (padded(matrix.inputs()), padded(matrix.outputs()));
    let mut rounded = vec![0; input.len().min(GROUP * across) / 2];
    for (input, output) in input.chunks(GROUP * across).zip(output.chunks_mut(GROUP * wide)) {
        let step = round(simd, input, matrix.input_limit, &mut rounded);
        let mut group = Group { matrix, step, activation, rounded: &rounded[..input.len() / 2], output };
        // Eight registers of sums suit every instruction set.
        if S::i32s::LEN >= 16 {
            group.tiles::<S, 8>(simd);
        }
        if S::i32s::LEN >= 8 {
            group.tiles::<S, 4>(simd);
        }
        group.tiles::<S, 2>(simd);
        group.tiles::<S, 1>(simd);
    }
}

/// Rounds `values` to whole numbers within `limit`, two to a word. Returns what 1 then stands for.
#[inline(always)]
fn round<S: Simd>(simd: S, values: &[f32], limit: f32, pairs: &mut [i32]) -> f32 {
    let vectors = values.as_chunks::<LANES>().0;
    let mut most = i32x16::splat(simd, 0);
    for vector in vectors {
        most = most.max(f32x16::load_array_ref(simd, vector).abs().bitcast::<i32x16<S>>());
    }
    let step = f32::from_bits(most.reduce_max().cast_unsigned()).max(1e-20) / limit;
    let gain = f32x16::splat(simd, 1.0 / step);
    for (vector, pairs) in vectors.iter().zip(pairs.as_chunks_mut::<{ LANES / 2 }>().0) {
        let shifted: i32x16<S> = (f32x16::load_array_ref(simd, vector) * gain + ROUNDER).bitcast();
        let (low, high) = (shifted - ROUNDER.to_bits().cast_signed()).split();
        low.saturating_narrow(high).bitcast::<i32x8<S>>().store_array(pairs);
    }
    step
}

/// The rows of one group that are still to be multiplied.
struct Group<'a> {
    matrix: &'a Matrix,
    step: f32,
    activation: Activation,
    rounded: &'a [i32],
    output: &'a mut [f32],
}

impl Group<'_> {
    /// Multiplies `ROWS` rows at a time while that many are left.
    #[inline(always)]
    fn tiles<S: Simd, const ROWS: usize>(&mut self, simd: S) {
        let matrix = self.matrix;
        let (pairs, across) = (matrix.inputs().div_ceil(2), padded(matrix.inputs()) / 2);
        let panels = matrix.outputs().div_ceil(LANES);
        while let Some((rounded, rest)) = self.rounded.split_at_checked(ROWS * across) {
            let (output, later) = std::mem::take(&mut self.output).split_at_mut(ROWS * panels * LANES);
            (self.rounded, self.output) = (rest, later);
            let output = output.as_chunks_mut::<LANES>().0;
            let mut rows = [&rounded[..pairs]; ROWS];
            for (index, row) in rows.iter_mut().enumerate() {
                *row = &rounded[index * across..][..pairs];
            }
            let finishes = matrix.scales.as_chunks::<LANES>().0.iter().zip(matrix.biases.as_chunks::<LANES>().0);
            for (panel, (scales, biases)) in finishes.enumerate() {
                let weights = &matrix.weights[panel * pairs..][..pairs];
                // Where half of the last panel is padding, its sums are dropped so that they are never made.
                let sums = if matrix.outputs() <= panel * LANES + LANES / 2 {
                    sums(simd, weights, rows).map(|sum| sum.split().0.combine(i32x8::splat(simd, 0)))
                } else {
                    sums(simd, weights, rows)
                };
                let scales = f32x16::load_array_ref(simd, scales) * self.step;
                let biases = f32x16::load_array_ref(simd, biases);
                for (row, sum) in sums.into_iter().enumerate() {
                    let value = sum.to_float::<f32x16<S>>().mul_add(scales, biases);
                    self.activation.apply(value).store_array(&mut output[row * panels + panel]);
                }
            }
        }
    }
}

#[inline(always)]
fn sums<S: Simd, const ROWS: usize>(simd: S, panel: &[[i16; 2 * LANES]], rows: [&[i32]; ROWS]) -> [i32x16<S>; ROWS] {
    let mut sums = [i32x16::splat(simd, 0); ROWS];
    for (pair, weights) in panel.iter().enumerate() {
        let weights = i16x32::load_array_ref(simd, weights);
        for (sum, row) in sums.iter_mut().zip(rows) {
            *sum += weights.pairwise_dot_product(i32x16::splat(simd, row[pair]).bitcast::<i16x32<S>>());
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::levels;

    #[test]
    fn every_instruction_set_agrees_with_plain_arithmetic() {
        let mut random = fastrand::Rng::with_seed(4);
        let activations = [Activation::Linear, Activation::Relu, Activation::HardSigmoid, Activation::HardSwish];
        for activation in activations.repeat(10) {
            let (outputs, inputs, rows) = (random.usize(1..70), random.usize(1..90), random.usize(1..24));
            let matrix = Matrix::random(outputs, inputs, &mut random);
            let input: Vec<f32> = (0..rows * padded(inputs)).map(|_| random.f32() * 8.0 - 4.0).collect();
            for level in levels() {
                let mut output = vec![f32::NAN; rows * padded(outputs)];
                matrix.map_into(level, &input, activation, &mut output);
                for (input, output) in input.chunks(padded(inputs)).zip(output.chunks(padded(outputs))) {
                    for (expected, found) in matrix.reference(input).into_iter().zip(output) {
                        assert!((activation.reference(expected) - found).abs() < 1e-3, "{level:?}");
                    }
                }
            }
        }
    }

    #[test]
    fn the_largest_sum_does_not_overflow() {
        let ones = vec![1.0; 20_000];
        let sum = Matrix::quantise(&ones, &[0.0], 12).map(&ones)[0];
        assert!((sum / 20_000.0 - 1.0).abs() < 1e-3, "{sum}");
    }
}
