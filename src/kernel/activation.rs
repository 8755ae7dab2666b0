use fearless_simd::prelude::*;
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
    pub(crate) fn apply<S: Simd, V: SimdFloat<S, Element = f32>>(self, value: V) -> V {
        match self {
            Self::Linear => value,
            Self::Relu => V::from_bits(bits(value).max(bits(V::splat(value.token(), 0.0))).cast_unsigned()),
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
fn bits<S: Simd, V: SimdFloat<S, Element = f32>>(value: V) -> <V::Bits as SimdInt<S>>::Signed {
    value.to_bits().cast_signed()
}

#[inline(always)]
fn hard_sigmoid<S: Simd, V: SimdFloat<S, Element = f32>>(value: V) -> V {
    let simd = value.token();
    let line = value.mul_add(V::splat(simd, 1.0 / 6.0), V::splat(simd, 0.5));
    let (least, most) = (bits(V::splat(simd, 0.0)), bits(V::splat(simd, 1.0)));
    V::from_bits(bits(line).max(least).min(most).cast_unsigned())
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
