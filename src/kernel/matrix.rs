use serde::{Deserialize, Serialize};

use super::{LANES, padded};
use crate::error::require;
use crate::{Error, Result};

/// A quantised affine map from `inputs` values to `outputs` values.
///
/// Each output has whole-number weights, a scale and a bias.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub(crate) struct Matrix {
    inputs: usize,
    outputs: usize,
    /// Panels of [`LANES`] outputs. Each holds, for every pair of inputs, each output's two weights.
    pub(super) weights: Vec<[i16; 2 * LANES]>,
    pub(super) scales: Vec<f32>,
    pub(super) biases: Vec<f32>,
    /// The largest whole-number input for which no output's sum overflows 32 bits.
    pub(super) input_limit: f32,
}

/// The form in a model file.
#[derive(Serialize, Deserialize)]
struct Stored {
    inputs: usize,
    /// Outputs x inputs, as `i8` or, if twice as long as that, as little-endian `i16`.
    #[serde(with = "serde_bytes")]
    weights: Vec<u8>,
    scales: Vec<f32>,
    biases: Vec<f32>,
}

impl Matrix {
    /// Rounds `weights` (outputs x inputs, an output for each of `biases`) to `bits` bits, 2 to 12.
    #[cfg(any(test, feature = "tools"))]
    pub(crate) fn quantise(weights: &[f32], biases: &[f32], bits: u32) -> Self {
        // Eleven significant bits, which the file's container stores in half the room.
        let short = |value: f32| f32::from_bits((value.to_bits() + 0x1000) & !0x1fff);
        let inputs = weights.len() / biases.len();
        let levels = ((1 << (bits.clamp(2, 12) - 1)) - 1) as f32;
        let largest = |row: &[f32]| row.iter().fold(1e-20f32, |most, weight| most.max(weight.abs()));
        let scales: Vec<f32> = weights.chunks(inputs).map(|row| short(largest(row) / levels)).collect();
        let whole = |output: usize, input: usize| {
            (weights[output * inputs + input] / scales[output]).round().clamp(-levels, levels) as i16
        };
        Self::pack(inputs, whole, scales.clone(), biases.iter().copied().map(short).collect())
    }

    fn pack(inputs: usize, weight: impl Fn(usize, usize) -> i16, mut scales: Vec<f32>, mut biases: Vec<f32>) -> Self {
        let (outputs, pairs) = (scales.len(), inputs.div_ceil(2));
        let mut weights = vec![[0; 2 * LANES]; pairs * outputs.div_ceil(LANES)];
        let mut heaviest = 1u64;
        for output in 0..outputs {
            let mut total = 0;
            let panel = &mut weights[output / LANES * pairs..][..pairs];
            for (pair, slots) in panel.iter_mut().enumerate() {
                let both =
                    [weight(output, 2 * pair), if 2 * pair + 1 < inputs { weight(output, 2 * pair + 1) } else { 0 }];
                slots.as_chunks_mut().0[output % LANES] = both;
                total += u64::from(both[0].unsigned_abs()) + u64::from(both[1].unsigned_abs());
            }
            heaviest = heaviest.max(total);
        }
        scales.resize(padded(outputs), 0.0);
        biases.resize(padded(outputs), 0.0);
        let input_limit = (i32::MAX as u64 / heaviest).clamp(1, i16::MAX as u64) as f32;
        Self { inputs, outputs, weights, scales, biases, input_limit }
    }

    pub(crate) fn inputs(&self) -> usize {
        self.inputs
    }

    pub(crate) fn outputs(&self) -> usize {
        self.outputs
    }

    fn whole(&self, output: usize, input: usize) -> i16 {
        self.weights[output / LANES * self.inputs.div_ceil(2) + input / 2][output % LANES * 2 + input % 2]
    }

    /// One weight, as the product uses it.
    pub(crate) fn weight(&self, output: usize, input: usize) -> f32 {
        f32::from(self.whole(output, input)) * self.scales[output]
    }

    /// Each output's bias, padded.
    pub(crate) fn biases(&self) -> &[f32] {
        &self.biases
    }

    /// The product in plain arithmetic.
    #[cfg(test)]
    pub(crate) fn reference(&self, input: &[f32]) -> Vec<f32> {
        let sum = |output| (0..self.inputs).map(|at| self.weight(output, at) * input[at]).sum::<f32>();
        (0..self.outputs).map(|output| sum(output) + self.biases[output]).collect()
    }

    #[cfg(test)]
    pub(crate) fn random(outputs: usize, inputs: usize, random: &mut fastrand::Rng) -> Self {
        let spread = 4.0 / (inputs as f32).sqrt();
        let values: Vec<f32> = (0..outputs * (inputs + 1)).map(|_| (random.f32() - 0.5) * spread).collect();
        Self::quantise(&values[outputs..], &values[..outputs], 8)
    }
}

impl TryFrom<Stored> for Matrix {
    type Error = Error;

    fn try_from(Stored { inputs, weights, scales, biases }: Stored) -> Result<Self> {
        let count = inputs.saturating_mul(scales.len());
        let wide = weights.len() == count.saturating_mul(2);
        require(count > 0 && (wide || weights.len() == count), "a matrix has the wrong number of weights")?;
        require(biases.len() == scales.len(), "a matrix has the wrong number of biases")?;
        require(scales.iter().chain(&biases).all(|value| value.is_finite()), "a matrix is not finite")?;
        Ok(if wide {
            let words = weights.as_chunks().0;
            Self::pack(inputs, |output, input| i16::from_le_bytes(words[output * inputs + input]), scales, biases)
        } else {
            Self::pack(inputs, |output, input| weights[output * inputs + input].cast_signed().into(), scales, biases)
        })
    }
}

impl From<Matrix> for Stored {
    fn from(matrix: Matrix) -> Self {
        let Matrix { inputs, outputs, .. } = matrix;
        let whole = || (0..outputs * inputs).map(|at| matrix.whole(at / inputs, at % inputs));
        let weights = if whole().all(|weight| i8::try_from(weight).is_ok()) {
            whole().map(|weight| weight as u8).collect()
        } else {
            whole().flat_map(i16::to_le_bytes).collect()
        };
        Self { inputs, weights, scales: matrix.scales[..outputs].into(), biases: matrix.biases[..outputs].into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounds_to_its_bits_and_survives_storage() {
        let mut random = fastrand::Rng::with_seed(3);
        let weights: Vec<f32> = (0..21 * 7).map(|_| random.f32() * 2.0 - 1.0).collect();
        for bits in [4, 8, 12] {
            let matrix = Matrix::quantise(&weights, &[0.25; 21], bits);
            for (at, weight) in weights.iter().enumerate() {
                assert!((matrix.weight(at / 7, at % 7) - weight).abs() < 2.3 / (1 << bits) as f32);
            }
            assert_eq!(Matrix::try_from(Stored::from(matrix.clone())), Ok(matrix));
        }
    }
}
