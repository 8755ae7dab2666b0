//! The bank of projectors and its search, which every solver shares.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::error::require;
use crate::kernel::Matrix;
use crate::{Error, Result};

/// Orthonormal bases `Q_i` of subspaces of one descriptor space. A basis stands for the projector
/// `Q_i Q_i^T`, which is never formed. Whoever holds the bank knows what each basis is of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub(crate) struct Bank {
    /// Every basis vector of every basis: the sum of the ranks x the dimensions.
    vectors: Matrix,
    /// Where each basis ends among the vectors.
    ends: Vec<usize>,
}

#[derive(Deserialize)]
struct Unchecked {
    vectors: Matrix,
    ends: Vec<usize>,
}

impl TryFrom<Unchecked> for Bank {
    type Error = Error;

    fn try_from(Unchecked { vectors, ends }: Unchecked) -> Result<Self> {
        require(ends.is_sorted() && ends.last() == Some(&vectors.outputs()), "a bank's ranks do not add up")?;
        Ok(Self { vectors, ends })
    }
}

impl Bank {
    /// From `vectors`, of one length and end to end, which make bases of `ranks` in turn.
    #[cfg(any(test, feature = "tools"))]
    pub(crate) fn new(vectors: &[f32], ranks: impl IntoIterator<Item = usize>, bits: u32) -> Self {
        let mut total = 0;
        let ends = ranks.into_iter().map(|rank| {
            total += rank;
            total
        });
        Self { ends: ends.collect(), vectors: Matrix::quantise(vectors, &vec![0.0; total], bits) }
    }

    /// Every basis vector, one to an output.
    pub(crate) fn vectors(&self) -> &Matrix {
        &self.vectors
    }

    /// The number of bases.
    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    /// The length of a descriptor.
    pub(crate) fn dimensions(&self) -> usize {
        self.vectors.inputs()
    }

    /// Where one basis lies among the vectors, and so among the [coordinates](Self::coordinates).
    pub(crate) fn span(&self, basis: usize) -> Range<usize> {
        basis.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[basis]
    }

    /// `Q_i^T z` for every basis, end to end.
    pub(crate) fn coordinates(&self, descriptor: &[f32]) -> Vec<f32> {
        self.vectors.map(descriptor)
    }

    /// `|Q_i^T z|^2` for every basis (Eq. 5 and 6), from the [coordinates](Self::coordinates).
    pub(crate) fn energies(&self, coordinates: &[f32]) -> Vec<f32> {
        (0..self.len()).map(|basis| coordinates[self.span(basis)].iter().map(|value| value * value).sum()).collect()
    }
}

/// Scales `vector` to length 1, unless it is zero. Returns the length that it had.
pub(crate) fn normalise(vector: &mut [f32]) -> f32 {
    let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt().max(1e-12);
    vector.iter_mut().for_each(|value| *value /= length);
    length
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn energy_is_the_squared_length_in_each_subspace() {
        let bank = Bank::new(&[0.6, 0.8, 0.0, 0.0, 0.0, 1.0, -0.8, 0.6, 0.0], [2, 1], 12);
        let energies = bank.energies(&bank.coordinates(&[3.0, 4.0, 2.0]));
        assert!((energies[0] - 29.0).abs() < 0.05 && energies[1] < 1e-4, "{energies:?}");
    }
}
