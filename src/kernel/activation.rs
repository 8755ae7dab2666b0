use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};
use serde::{Deserialize, Serialize};

/// What follows a layer's weighted sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Activation {
    Linear,
    /// `max(x, 0)`.
    Relu,
    /// `x / 6 + 1 / 2`, held between 0 and 1.
    HardSigmoid,
    /// `x` times its hard sigmoid.
    HardSwish,
}

impl Activation {
    #[inline(always)]
    pub(crate) fn apply<S: Simd>(self, value: f32x16<S>) -> f32x16<S> {
        match self {
            Self::Linear => value,
            Self::Relu => bits(value).max(0).bitcast(),
            Self::HardSigmoid => hard_sigmoid(value),
            Self::HardSwish => value * hard_sigmoid(value),
        }
    }

    #[cfg(test)]
    pub(crate) fn reference(self, value: f32) -> f32 {
        let gate = (value / 6.0 + 0.5).clamp(0.0, 1.0);
        match self {
            Self::Linear => value,
            Self::Relu => value.max(0.0),
            Self::HardSigmoid => gate,
            Self::HardSwish => value * gate,
        }
    }
}

/// Against a bound that is not negative, floats compare as their bits do. That takes one
/// instruction in WebAssembly, where the float minimum and maximum take about eight.
#[inline(always)]
fn bits<S: Simd>(value: f32x16<S>) -> i32x16<S> {
    value.bitcast()
}

#[inline(always)]
fn hard_sigmoid<S: Simd>(value: f32x16<S>) -> f32x16<S> {
    bits(value.mul_add(1.0 / 6.0, 0.5)).max(0).min(1f32.to_bits().cast_signed()).bitcast()
}

/// Turns scores into probabilities in place, and returns the log of the sum of their exponentials.
pub(crate) fn softmax(scores: &mut [f32]) -> f32 {
    let most = scores.iter().copied().fold(f32::MIN, f32::max);
    // The floor keeps products of probabilities clear of subnormal numbers, which are slow.
    scores.iter_mut().for_each(|score| *score = (*score - most).max(-40.0).exp());
    let total: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= total);
    most + total.ln()
}
