//! Learned channels: a small frozen convolutional network of inverted residual blocks.

pub(crate) mod block;
mod depthwise;
#[cfg(test)]
mod reference;
pub(crate) mod stem;

use block::Block;
use depthwise::Filters;
use fearless_simd::Level;
use serde::{Deserialize, Serialize};
use stem::Stem;

use super::FeatureMap;
use crate::error::require;
use crate::{Picture, Result};

/// A stem, then stages of blocks. Each stage's output is one map of learned channels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Network {
    pub(crate) stem: Stem,
    pub(crate) stages: Vec<Vec<Block>>,
}

impl Network {
    /// The channels of each stage's map. Fails if the layers do not join up.
    pub(crate) fn channels(&self) -> Result<Vec<usize>> {
        require(!self.stages.is_empty(), "the network has no stages")?;
        let mut channels = self.stem.channels()?;
        let stages = self.stages.iter().map(|blocks| {
            require(!blocks.is_empty(), "a stage of the network has no blocks")?;
            channels = blocks.iter().try_fold(channels, |channels, block| block.channels(channels))?;
            Ok(channels)
        });
        stages.collect()
    }

    /// Each stage's map of `picture`.
    pub(crate) fn run(&self, picture: &Picture<'_>) -> Vec<FeatureMap> {
        self.run_on(Level::new(), picture)
    }

    fn run_on(&self, level: Level, picture: &Picture<'_>) -> Vec<FeatureMap> {
        let mut map = self.stem.run(level, picture);
        let stages = self.stages.iter().map(|blocks| {
            for block in blocks {
                map = block.run(level, &map);
            }
            map.clone()
        });
        stages.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::block::Excitation;
    use super::*;
    use crate::kernel::{Activation, Matrix, levels};

    fn network(random: &mut fastrand::Rng) -> Network {
        let mut matrix = |outputs, inputs| Matrix::random(outputs, inputs, random);
        let stem = Stem {
            mean: [120.0; 3],
            deviation: [60.0; 3],
            filters: matrix(16, 27).into(),
            activation: Activation::HardSwish,
        };
        let mut block = |[inputs, wide, outputs, side, stride]: [usize; 5], activation| Block {
            expand: (wide != inputs).then(|| matrix(wide, inputs)),
            filters: matrix(wide, side * side).into(),
            stride,
            activation,
            excitation: (side == 5).then(|| Excitation { squeeze: matrix(8, wide), gate: matrix(wide, 8) }),
            project: matrix(outputs, wide),
        };
        let stages = vec![
            vec![block([16, 16, 16, 3, 1], Activation::Relu), block([16, 40, 24, 3, 2], Activation::Relu)],
            vec![block([24, 72, 24, 5, 1], Activation::HardSwish), block([24, 56, 40, 5, 2], Activation::HardSwish)],
        ];
        Network { stem, stages }
    }

    #[test]
    fn every_instruction_set_agrees_with_the_reference() {
        let mut random = fastrand::Rng::with_seed(6);
        for (width, height) in [(1, 1), (64, 32), (45, 51)] {
            let network = network(&mut random);
            assert_eq!(network.channels(), Ok(vec![24, 40]));
            let picture = Picture::from_fn(width, height, |_, _| [(); 3].map(|()| random.u8(..)));
            let expected = reference::run(&network, &picture);
            for level in levels() {
                let found: Vec<f32> = network.run_on(level, &picture)[1].cells().flatten().copied().collect();
                assert_eq!(found.len(), expected.len());
                let worst = found.iter().zip(&expected).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
                assert!(worst < 2e-3, "{worst} at {width} by {height} on {level:?}");
            }
        }
    }
}
