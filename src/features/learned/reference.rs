//! The same network in plain arithmetic, for the tests to compare with.

use super::{Block, Network};
use crate::Picture;
use crate::kernel::{Activation, Matrix};

/// Rows of cells of channels.
type Grid = Vec<Vec<Vec<f32>>>;

fn layer(matrix: &Matrix, activation: Activation, input: &[f32]) -> Vec<f32> {
    matrix.reference(input).into_iter().map(|value| activation.reference(value)).collect()
}

fn each_cell(grid: &Grid, change: impl Fn(&[f32]) -> Vec<f32>) -> Grid {
    grid.iter().map(|row| row.iter().map(|cell| change(cell)).collect()).collect()
}

/// Each window's cells joined end to end, with zeros outside the grid.
fn windows(grid: &Grid, side: usize, stride: usize) -> Grid {
    let blank = vec![0.0; grid[0][0].len()];
    let window = |y: usize, x: usize| {
        let cell = |tap: usize| {
            grid.get((y + tap / side).checked_sub(side / 2)?)?.get((x + tap % side).checked_sub(side / 2)?)
        };
        (0..side * side).flat_map(|tap| cell(tap).unwrap_or(&blank)).copied().collect()
    };
    (0..grid.len())
        .step_by(stride)
        .map(|y| (0..grid[0].len()).step_by(stride).map(|x| window(y, x)).collect())
        .collect()
}

fn block(input: Grid, block: &Block) -> Grid {
    let filters = &block.filters.matrix;
    let wide = each_cell(&input, |cell| {
        block.expand.as_ref().map_or(cell.to_vec(), |expand| layer(expand, block.activation, cell))
    });
    let mut wide = each_cell(&windows(&wide, filters.inputs().isqrt(), block.stride), |window| {
        let taps = |channel: usize| window[channel..].iter().step_by(filters.outputs()).copied().collect::<Vec<_>>();
        (0..filters.outputs()).map(|channel| layer(filters, block.activation, &taps(channel))[channel]).collect()
    });
    if let Some(excitation) = &block.excitation {
        let cells = wide.concat();
        let mean = |channel: usize| cells.iter().map(|cell| cell[channel]).sum::<f32>() / cells.len() as f32;
        let squeezed =
            layer(&excitation.squeeze, Activation::Relu, &(0..filters.outputs()).map(mean).collect::<Vec<_>>());
        let gates = layer(&excitation.gate, Activation::HardSigmoid, &squeezed);
        wide = each_cell(&wide, |cell| cell.iter().zip(&gates).map(|(value, gate)| value * gate).collect());
    }
    let mut output = each_cell(&wide, |cell| block.project.reference(cell));
    if block.stride == 1 && input[0][0].len() == block.project.outputs() {
        output
            .iter_mut()
            .flatten()
            .flatten()
            .zip(input.iter().flatten().flatten())
            .for_each(|(value, skip)| *value += skip);
    }
    output
}

/// The last stage's map.
pub(super) fn run(Network { stem, stages }: &Network, picture: &Picture<'_>) -> Vec<f32> {
    let standard = |pixel: &[u8; 4]| (0..3).map(|c| (f32::from(pixel[c]) - stem.mean[c]) / stem.deviation[c]).collect();
    let pixels = picture.pixels().chunks(picture.width()).map(|row| row.iter().map(standard).collect()).collect();
    let grid = each_cell(&windows(&pixels, 3, 2), |window| layer(&stem.filters.matrix, stem.activation, window));
    stages.iter().flatten().fold(grid, block).concat().concat()
}
