use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use fearless_simd_macros::simd;
use serde::{Deserialize, Serialize};

use crate::kernel::{Activation, LANES, Matrix};

/// A small filter for each channel, stored as a matrix of channels by taps and run in floats.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Matrix", into = "Matrix")]
pub(crate) struct Filters {
    pub(super) matrix: Matrix,
    /// Panels of [`LANES`] channels, each a vector for every tap.
    weights: Vec<[f32; LANES]>,
}

impl From<Matrix> for Filters {
    fn from(matrix: Matrix) -> Self {
        let taps = matrix.inputs();
        let vector = |at: usize| std::array::from_fn(|lane| matrix.weight(at / taps * LANES + lane, at % taps));
        let weights = (0..matrix.outputs().div_ceil(LANES) * taps).map(vector).collect();
        Self { matrix, weights }
    }
}

impl From<Filters> for Matrix {
    fn from(filters: Filters) -> Self {
        filters.matrix
    }
}

impl Filters {
    pub(super) fn channels(&self) -> usize {
        self.matrix.outputs()
    }

    pub(super) fn taps(&self) -> usize {
        self.matrix.inputs()
    }

    /// One panel's weights and bias.
    #[inline(always)]
    pub(super) fn panel<const TAPS: usize>(&self, panel: usize) -> (&[[f32; LANES]; TAPS], &[f32; LANES]) {
        (&self.weights.as_chunks().0[panel], &self.matrix.biases().as_chunks().0[panel])
    }

    /// Filters one row of output from the 3 or 5 `lines` round it, which have zeros at both ends
    /// and room for a whole number of [runs](RUN).
    pub(super) fn filter_row(
        &self,
        level: Level,
        lines: &[Vec<f32>],
        stride: usize,
        activation: Activation,
        output: &mut [f32],
    ) {
        dispatch!(level, simd => match (lines.len(), stride) {
            (3, 1) => filter_row::<_, 3, 9, 1>(simd, self, lines, activation, output),
            (3, _) => filter_row::<_, 3, 9, 2>(simd, self, lines, activation, output),
            (_, 1) => filter_row::<_, 5, 25, 1>(simd, self, lines, activation, output),
            (_, _) => filter_row::<_, 5, 25, 2>(simd, self, lines, activation, output),
        });
    }
}

/// Outputs are made up to this many at a time, so that they share their loads.
pub(super) const RUN: usize = 4;

#[simd]
fn filter_row<S: Simd, const SIDE: usize, const TAPS: usize, const STRIDE: usize>(
    simd: S,
    filters: &Filters,
    lines: &[Vec<f32>],
    activation: Activation,
    output: &mut [f32],
) {
    // No more than eight registers of sums.
    let (panels, width) = (filters.channels().div_ceil(LANES), RUN.min(S::f32s::LEN / 2));
    let length = lines[0].len() / LANES;
    let lines: [&[[f32; LANES]]; SIDE] = std::array::from_fn(|line| &lines[line].as_chunks().0[..length]);
    let load = |vector: &[f32; LANES]| f32x16::load_array_ref(simd, vector);
    for (run, output) in output.as_chunks_mut::<LANES>().0.chunks_mut(width * panels).enumerate() {
        for panel in 0..panels {
            let (weights, bias) = filters.panel::<TAPS>(panel);
            let first = run * width * STRIDE * panels + panel;
            let mut sums = [load(bias); RUN];
            for (line, weights) in lines.iter().zip(weights.as_chunks::<SIDE>().0) {
                for (across, weight) in weights.iter().enumerate() {
                    for (index, sum) in sums[..width].iter_mut().enumerate() {
                        *sum = load(&line[first + (index * STRIDE + across) * panels]).mul_add(load(weight), *sum);
                    }
                }
            }
            for (index, sum) in sums[..width].iter().enumerate() {
                if let Some(vector) = output.get_mut(index * panels + panel) {
                    activation.apply(*sum).store_array(vector);
                }
            }
        }
    }
}
