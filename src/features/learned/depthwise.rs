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

    /// Filters one row of output from the 3 or 5 `lines` round it, which have zeros at both ends.
    pub(super) fn filter_row(
        &self,
        level: Level,
        lines: &[Vec<f32>],
        stride: usize,
        activation: Activation,
        output: &mut [f32],
    ) {
        match lines.len() {
            3 => dispatch!(level, simd => filter_row::<_, 3, 9>(simd, self, lines, stride, activation, output)),
            _ => dispatch!(level, simd => filter_row::<_, 5, 25>(simd, self, lines, stride, activation, output)),
        }
    }
}

#[simd]
fn filter_row<S: Simd, const SIDE: usize, const TAPS: usize>(
    simd: S,
    filters: &Filters,
    lines: &[Vec<f32>],
    stride: usize,
    activation: Activation,
    output: &mut [f32],
) {
    let panels = filters.channels().div_ceil(LANES);
    let output = output.as_chunks_mut::<LANES>().0;
    let length = lines[0].len() / LANES;
    let lines: [&[[f32; LANES]]; SIDE] = std::array::from_fn(|line| &lines[line].as_chunks().0[..length]);
    for (column, output) in output.chunks_exact_mut(panels).enumerate() {
        for (panel, output) in output.iter_mut().enumerate() {
            let (weights, bias) = filters.panel::<TAPS>(panel);
            let mut sum = f32x16::load_array_ref(simd, bias);
            for across in 0..SIDE {
                let at = (column * stride + across) * panels + panel;
                // A sum for each column of taps keeps the chain of additions short.
                let mut part =
                    f32x16::load_array_ref(simd, &lines[0][at]) * f32x16::load_array_ref(simd, &weights[across]);
                for down in 1..SIDE {
                    let weight = f32x16::load_array_ref(simd, &weights[down * SIDE + across]);
                    part = f32x16::load_array_ref(simd, &lines[down][at]).mul_add(weight, part);
                }
                sum += part;
            }
            activation.apply(sum).store_array(output);
        }
    }
}
