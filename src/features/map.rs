use crate::kernel::{Activation, Matrix, padded};

/// A grid of cells, each with the same channels.
#[derive(Clone, Debug, PartialEq)]
pub struct FeatureMap {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    pub(crate) channels: usize,
    /// Rows x columns x padded channels.
    pub(crate) values: Vec<f32>,
}

impl FeatureMap {
    pub(crate) fn zeros(rows: usize, columns: usize, channels: usize) -> Self {
        Self { rows, columns, channels, values: vec![0.0; rows * columns * padded(channels)] }
    }

    /// The number of rows of cells.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of cells in a row.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// One cell's channels. Panics outside the grid.
    pub fn cell(&self, row: usize, column: usize) -> &[f32] {
        &self.values[(row * self.columns + column) * padded(self.channels)..][..self.channels]
    }

    /// Each cell's channels, row by row.
    pub fn cells(&self) -> impl Iterator<Item = &[f32]> {
        self.values.chunks_exact(padded(self.channels)).map(|cell| &cell[..self.channels])
    }

    /// With `matrix` applied to each cell.
    pub(crate) fn mapped(&self, matrix: &Matrix, activation: Activation) -> Self {
        Self { channels: matrix.outputs(), values: matrix.map_rows(&self.values, activation), ..*self }
    }

    /// Averaged down to `rows` by `columns` cells. Where those do not divide the grid, neighbours
    /// share the cells on their border.
    pub(crate) fn pooled(&self, rows: usize, columns: usize) -> Self {
        let span = |index: usize, from: usize, to: usize| index * from / to..((index + 1) * from).div_ceil(to);
        let mut pooled = Self::zeros(rows, columns, self.channels);
        for (index, mean) in pooled.values.chunks_exact_mut(padded(self.channels)).enumerate() {
            let (down, across) = (span(index / columns, self.rows, rows), span(index % columns, self.columns, columns));
            let share = 1.0 / (down.len() * across.len()) as f32;
            for row in down {
                for column in across.clone() {
                    mean.iter_mut().zip(self.cell(row, column)).for_each(|(mean, value)| *mean += share * value);
                }
            }
        }
        pooled
    }
}
