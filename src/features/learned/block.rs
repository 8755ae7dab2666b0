use fearless_simd::Level;
use serde::{Deserialize, Serialize};

use super::depthwise::{Filters, RUN};
use crate::Result;
use crate::error::require;
use crate::features::FeatureMap;
use crate::kernel::{Activation, Matrix, padded};

/// Widens each cell, filters each channel, and narrows each cell again. Where that leaves the
/// shape as it was, the input is added to the result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Block {
    pub(crate) expand: Option<Matrix>,
    /// 3 by 3 or 5 by 5, row by row.
    pub(crate) filters: Filters,
    pub(crate) stride: usize,
    /// Follows the widening and the filters.
    pub(crate) activation: Activation,
    pub(crate) excitation: Option<Excitation>,
    pub(crate) project: Matrix,
}

/// Squeeze and excitation: a gate on each filtered channel, set by the means of them all.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Excitation {
    pub(crate) squeeze: Matrix,
    pub(crate) gate: Matrix,
}

impl Block {
    /// The channels that come out when `inputs` go in. Fails if the layers do not join up.
    pub(super) fn channels(&self, inputs: usize) -> Result<usize> {
        let wide = self.filters.channels();
        let widens =
            self.expand.as_ref().map_or(inputs == wide, |expand| (expand.inputs(), expand.outputs()) == (inputs, wide));
        let gates = self.excitation.as_ref().is_none_or(|Excitation { squeeze, gate }| {
            (squeeze.inputs(), squeeze.outputs(), gate.outputs()) == (wide, gate.inputs(), wide)
        });
        require(widens && gates && self.project.inputs() == wide, "the network's layers do not join up")?;
        require(
            matches!((self.filters.taps(), self.stride), (9 | 25, 1 | 2)),
            "the network has an unknown kind of filter",
        )?;
        Ok(self.project.outputs())
    }

    pub(super) fn run(&self, level: Level, input: &FeatureMap) -> FeatureMap {
        let mut wide = self.filtered(level, input);
        if let Some(Excitation { squeeze, gate }) = &self.excitation {
            let gates =
                wide.pooled(1, 1).mapped(squeeze, Activation::Relu).mapped(gate, Activation::HardSigmoid).values;
            for cell in wide.values.chunks_exact_mut(gates.len()) {
                cell.iter_mut().zip(&gates).for_each(|(value, gate)| *value *= gate);
            }
        }
        let mut output = FeatureMap::zeros(wide.rows, wide.columns, self.project.outputs());
        self.project.map_into(level, &wide.values, Activation::Linear, &mut output.values);
        if self.stride == 1 && input.channels == output.channels {
            output.values.iter_mut().zip(&input.values).for_each(|(value, skip)| *value += skip);
        }
        output
    }

    /// Widens only the few rows that the filters are on, so that they stay in the cache.
    fn filtered(&self, level: Level, input: &FeatureMap) -> FeatureMap {
        let (side, channels) = (self.filters.taps().isqrt(), self.filters.channels());
        let (reach, wide) = (side / 2, padded(channels));
        let mut output =
            FeatureMap::zeros(input.rows.div_ceil(self.stride), input.columns.div_ceil(self.stride), channels);
        let mut lines = vec![vec![0.0; (output.columns.next_multiple_of(RUN) * self.stride + 2 * reach) * wide]; side];
        let mut rows = input.values.chunks_exact(input.columns * padded(input.channels));
        for (index, output) in output.values.chunks_exact_mut(output.columns * wide).enumerate() {
            for _ in 0..if index == 0 { reach + 1 } else { self.stride } {
                lines.rotate_left(1);
                let line = &mut lines[side - 1][reach * wide..][..input.columns * wide];
                match (rows.next(), &self.expand) {
                    (Some(row), Some(expand)) => expand.map_into(level, row, self.activation, line),
                    (Some(row), None) => line.copy_from_slice(row),
                    (None, _) => line.fill(0.0),
                }
            }
            self.filters.filter_row(level, &lines, self.stride, self.activation, output);
        }
        output
    }
}
