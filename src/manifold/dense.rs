use serde::{Deserialize, Serialize};

use crate::error::require;
use crate::{Error, Result};

/// A matrix of floats, row by row, for whatever is too small or too sensitive to quantise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub(crate) struct Dense {
    /// At least 1.
    pub(crate) columns: usize,
    pub(crate) values: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    columns: usize,
    /// Little-endian `f32`.
    #[serde(with = "serde_bytes")]
    values: Vec<u8>,
}

/// The inner product, over the shorter of the two.
pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..length].as_chunks::<8>(), b[..length].as_chunks::<8>());
    // Eight separate sums let the compiler use vector instructions.
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

impl Dense {
    pub(crate) fn height(&self) -> usize {
        self.values.len() / self.columns
    }

    pub(crate) fn rows(&self) -> std::slice::ChunksExact<'_, f32> {
        self.values.chunks_exact(self.columns)
    }

    /// `M x`.
    pub(crate) fn apply(&self, vector: &[f32]) -> Vec<f32> {
        self.rows().map(|row| dot(row, vector)).collect()
    }

    /// `M^T x`: the rows, each times its weight, summed.
    pub(crate) fn mix(&self, weights: &[f32]) -> Vec<f32> {
        let mut sum = vec![0.0; self.columns];
        for (row, weight) in self.rows().zip(weights) {
            sum.iter_mut().zip(row).for_each(|(sum, value)| *sum += weight * value);
        }
        sum
    }

    /// `M^+ y`, for a matrix whose rows are orthogonal.
    pub(crate) fn solve(&self, target: &[f32]) -> Vec<f32> {
        let weights: Vec<f32> = self.rows().zip(target).map(|(row, value)| value / dot(row, row).max(1e-20)).collect();
        self.mix(&weights)
    }
}

#[cfg(feature = "tools")]
impl Dense {
    /// From `rows`, each of `columns` values.
    pub(crate) fn from_rows<R: AsRef<[f32]>>(columns: usize, rows: impl IntoIterator<Item = R>) -> Self {
        let mut values = Vec::new();
        rows.into_iter().for_each(|row| values.extend_from_slice(row.as_ref()));
        Self { columns, values }
    }

    pub(crate) fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.columns..][..self.columns]
    }

    /// The part of `vector` that lies outside the span of the rows, which are orthonormal.
    pub(crate) fn reject(&self, vector: &[f32]) -> Vec<f32> {
        vector.iter().zip(self.mix(&self.apply(vector))).map(|(whole, inside)| whole - inside).collect()
    }

    /// Takes the mean row from every row, and returns it.
    pub(crate) fn centre(&mut self) -> Vec<f32> {
        let mean = self.mix(&vec![1.0 / self.height() as f32; self.height()]);
        for row in self.values.chunks_exact_mut(self.columns) {
            row.iter_mut().zip(&mean).for_each(|(value, mean)| *value -= mean);
        }
        mean
    }
}

impl TryFrom<Stored> for Dense {
    type Error = Error;

    fn try_from(Stored { columns, values: bytes }: Stored) -> Result<Self> {
        let values: Vec<f32> = bytes.as_chunks().0.iter().map(|word| f32::from_le_bytes(*word)).collect();
        require(!values.is_empty() && values.len().is_multiple_of(columns), "a table has the wrong size")?;
        require(values.iter().all(|value| value.is_finite()), "a table is not finite")?;
        Ok(Self { columns, values })
    }
}

impl From<Dense> for Stored {
    fn from(Dense { columns, values }: Dense) -> Self {
        Self { columns, values: values.into_iter().flat_map(f32::to_le_bytes).collect() }
    }
}
