//! From a published MobileNetV3 in timm's layout to a [`Network`].

use safetensors::{Dtype, SafeTensors};
use serde::Deserialize;

use crate::features::learned::Network;
use crate::features::learned::block::{Block, Excitation};
use crate::features::learned::stem::Stem;
use crate::kernel::{Activation, Matrix};
use crate::{Error, Result};

/// What a file of weights leaves unsaid. Blocks are named as in the file: `"4.1"` is `blocks.4.1`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Architecture {
    /// The blocks whose outputs are kept. The network is cut after the last.
    stages: Vec<String>,
    /// The blocks with a stride of 2.
    strided: Vec<String>,
    /// The first block that uses hard swish, and not ReLU.
    hard_swish_from: String,
    /// Of red, green and blue in the network's training, from 0 to 1.
    mean: [f32; 3],
    deviation: [f32; 3],
    /// Bits a weight, in squeeze-and-excitation layers and in the rest.
    gate_bits: u32,
    bits: u32,
}

fn fault(cause: impl std::fmt::Display) -> Error {
    Error::Data(format!("the network's weights cannot be used: {cause}"))
}

struct Weights<'a>(SafeTensors<'a>);

impl Weights<'_> {
    fn has(&self, layer: &str) -> bool {
        self.0.tensor(&format!("{layer}.weight")).is_ok()
    }

    fn values(&self, name: &str) -> Result<Vec<f32>> {
        let tensor =
            self.0.tensor(name).ok().filter(|tensor| tensor.dtype() == Dtype::F32 && !tensor.data().is_empty());
        let tensor = tensor.ok_or_else(|| fault(format!("there is no 32-bit tensor {name}")))?;
        Ok(tensor.data().as_chunks().0.iter().copied().map(f32::from_le_bytes).collect())
    }

    /// A convolution's weights and biases, with the batch normalisation after it folded in.
    fn folded(&self, layer: &str, norm: &str) -> Result<(Vec<f32>, Vec<f32>)> {
        let [gains, shifts, means, variances] =
            ["weight", "bias", "running_mean", "running_var"].map(|part| self.values(&format!("{norm}.{part}")));
        let gains: Vec<f32> =
            gains?.iter().zip(variances?).map(|(gain, variance)| gain / (variance + 1e-5).sqrt()).collect();
        let mut weights = self.values(&format!("{layer}.weight"))?;
        let inputs = weights.len().div_ceil(gains.len());
        weights.iter_mut().enumerate().for_each(|(at, weight)| *weight *= gains[at / inputs]);
        Ok((weights, shifts?.iter().zip(means?).zip(gains).map(|((shift, mean), gain)| shift - mean * gain).collect()))
    }
}

impl Architecture {
    /// The network in a safetensors file's bytes.
    pub(crate) fn import(&self, bytes: &[u8]) -> Result<Network> {
        let weights = Weights(SafeTensors::deserialize(bytes).map_err(fault)?);
        let (taps, biases) = weights.folded("conv_stem", "bn1")?;
        if taps.len() != 27 * biases.len() {
            return Err(fault("the stem is not 3 by 3"));
        }
        // The file has colours outermost, and the stem has them innermost.
        let taps: Vec<f32> = (0..taps.len()).map(|at| taps[at / 27 * 27 + at % 3 * 9 + at % 27 / 3]).collect();
        let stem = Stem {
            mean: self.mean.map(|value| value * 255.0),
            deviation: self.deviation.map(|value| value * 255.0),
            filters: Matrix::quantise(&taps, &biases, 12).into(),
            activation: Activation::HardSwish,
        };
        let names = (0..10).flat_map(|group| (0..10).map(move |block| format!("{group}.{block}")));
        let (mut stages, mut blocks) = (Vec::new(), Vec::new());
        for name in names.filter(|name| weights.has(&format!("blocks.{name}.conv_dw"))) {
            blocks.push(self.block(&weights, &name)?);
            if self.stages.contains(&name) {
                stages.push(std::mem::take(&mut blocks));
            }
        }
        if stages.len() != self.stages.len() {
            return Err(fault(format!("they lack one of the blocks {}", self.stages.join(", "))));
        }
        Ok(Network { stem, stages })
    }

    fn block(&self, weights: &Weights<'_>, name: &str) -> Result<Block> {
        let path = |layer: &str| format!("blocks.{name}.{layer}");
        let convolution = |layer: &str, norm: &str| {
            let (weights, biases) = weights.folded(&path(layer), &path(norm))?;
            // The first layers are small, and their rounding would reach every later one.
            Ok(Matrix::quantise(&weights, &biases, if weights.len() < 3000 { 12 } else { self.bits }))
        };
        let gate = |layer: &str| -> Result<Matrix> {
            let [taps, biases] = ["weight", "bias"].map(|part| weights.values(&path(&format!("se.{layer}.{part}"))));
            Ok(Matrix::quantise(&taps?, &biases?, self.gate_bits))
        };
        let (expand, filters, project) = if weights.has(&path("conv_pwl")) {
            (Some(convolution("conv_pw", "bn1")?), convolution("conv_dw", "bn2")?, convolution("conv_pwl", "bn3")?)
        } else {
            (None, convolution("conv_dw", "bn1")?, convolution("conv_pw", "bn2")?)
        };
        let excitation = weights
            .has(&path("se.conv_reduce"))
            .then(|| Ok(Excitation { squeeze: gate("conv_reduce")?, gate: gate("conv_expand")? }));
        Ok(Block {
            expand,
            filters: Matrix::into(filters),
            stride: if self.strided.iter().any(|strided| strided == name) { 2 } else { 1 },
            activation: if name >= self.hard_swish_from.as_str() { Activation::HardSwish } else { Activation::Relu },
            excitation: excitation.transpose()?,
            project,
        })
    }
}
