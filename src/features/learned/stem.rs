use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use fearless_simd_macros::simd;
use serde::{Deserialize, Serialize};

use super::Filters;
use crate::error::require;
use crate::features::FeatureMap;
use crate::kernel::{Activation, LANES};
use crate::{Picture, Result};

/// The first layer: a 3 by 3 convolution of the standardised pixels, at a stride of 2.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stem {
    /// Of red, green and blue, on a scale of 0 to 255.
    pub(crate) mean: [f32; 3],
    pub(crate) deviation: [f32; 3],
    /// Taps run over rows, then columns, then colours.
    pub(crate) filters: Filters,
    pub(crate) activation: Activation,
}

const TAPS: usize = 27;

impl Stem {
    pub(super) fn channels(&self) -> Result<usize> {
        require(self.filters.taps() == TAPS, "the network's stem is not 3 by 3")?;
        Ok(self.filters.channels())
    }

    pub(super) fn run(&self, level: Level, picture: &Picture<'_>) -> FeatureMap {
        dispatch!(level, simd => convolve(simd, self, picture))
    }
}

#[simd]
fn convolve<S: Simd>(simd: S, stem: &Stem, picture: &Picture<'_>) -> FeatureMap {
    let (width, height) = (picture.width(), picture.height());
    let mut map = FeatureMap::zeros(height.div_ceil(2), width.div_ceil(2), stem.filters.channels());
    let (columns, panels) = (map.columns, map.channels.div_ceil(LANES));
    let ([red, green, blue], gains) = (stem.mean, stem.deviation.map(f32::recip));
    let (mean, gains) = ([red, green, blue, 0.0], [gains[0], gains[1], gains[2], 0.0]);
    // Three rows of standardised pixels with zeros round them. Outputs are made two at a time.
    let mut lines = [(); 3].map(|()| vec![[0.0f32; 4]; width + 5]);
    for (row, output) in map.values.as_chunks_mut::<LANES>().0.chunks_exact_mut(columns * panels).enumerate() {
        lines.swap(0, 2);
        for (y, line) in (2 * row..).zip(&mut lines[1..]) {
            let Some(pixels) = picture.pixels().get(y * width..(y + 1) * width) else {
                line.fill([0.0; 4]);
                continue;
            };
            for (values, pixel) in line[1..].iter_mut().zip(pixels) {
                for colour in 0..4 {
                    values[colour] = (f32::from(pixel[colour]) - mean[colour]) * gains[colour];
                }
            }
        }
        for panel in 0..panels {
            let (weights, bias) = stem.filters.panel::<TAPS>(panel);
            for column in (0..columns).step_by(2) {
                let mut sums = [f32x16::load_array_ref(simd, bias); 2];
                for (line, weights) in lines.iter().zip(weights.as_chunks::<9>().0) {
                    let pixels = &line[2 * column..][..5];
                    for (tap, weight) in weights.iter().enumerate() {
                        let weight = f32x16::load_array_ref(simd, weight);
                        sums[0] = weight.mul_add(pixels[tap / 3][tap % 3], sums[0]);
                        sums[1] = weight.mul_add(pixels[2 + tap / 3][tap % 3], sums[1]);
                    }
                }
                for (column, sum) in (column..columns).zip(sums) {
                    stem.activation.apply(sum).store_array(&mut output[column * panels + panel]);
                }
            }
        }
    }
    map
}
