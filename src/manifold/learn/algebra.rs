//! Products and decompositions of wide matrices: few rows, each as long as a descriptor or more.

use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::linalg::solvers::Solve;
use faer::{Accum, Mat, MatMut, MatRef, Par, Side};
use rayon::prelude::*;

use crate::manifold::Dense;
use crate::{Error, Result};

/// Columns are worked on this many at a time, which bounds the scratch memory.
const BAND: usize = 1024;

/// A direction counts only if its singular value is this share of the largest. Less is lost in the
/// bank's rounding, which the pseudoinverse would magnify.
const RANK_TOLERANCE: f64 = 1e-3;

pub(crate) fn unstable<T>(_: T) -> Error {
    Error::Data("the descriptors are too alike or too extreme to decompose".into())
}

impl Dense {
    pub(crate) fn from_fn(rows: usize, columns: usize, value: impl Fn(usize, usize) -> f32) -> Self {
        Self { columns, values: (0..rows * columns).map(|at| value(at / columns, at % columns)).collect() }
    }

    pub(crate) fn from_wide(matrix: MatRef<'_, f64>) -> Self {
        Self::from_fn(matrix.nrows(), matrix.ncols(), |row, column| matrix[(row, column)] as f32)
    }

    /// In double precision.
    pub(crate) fn wide(&self) -> Mat<f64> {
        Mat::from_fn(self.height(), self.columns, |row, column| self.values[row * self.columns + column].into())
    }

    pub(crate) fn transposed(&self) -> Self {
        Self::from_fn(self.columns, self.height(), |row, column| self.values[column * self.columns + row])
    }

    pub(crate) fn view(&self) -> MatRef<'_, f32> {
        MatRef::from_row_major_slice(&self.values, self.height(), self.columns)
    }

    /// Runs `work` on each band of columns, with the first column's index.
    fn each_band(&mut self, work: impl Fn(usize, MatMut<'_, f32>) + Sync) {
        let height = self.height();
        let (mut rest, mut bands) =
            (MatMut::from_row_major_slice_mut(&mut self.values, height, self.columns), Vec::new());
        while rest.ncols() > 0 {
            let (band, width);
            width = rest.ncols().min(BAND);
            (band, rest) = rest.split_at_col_mut(width);
            bands.push(band);
        }
        bands.into_par_iter().enumerate().for_each(|(at, band)| work(at * BAND, band));
    }

    pub(crate) fn times(&self, right: &Self) -> Self {
        let mut product = Self { columns: right.columns, values: vec![0.0; self.height() * right.columns] };
        product.each_band(|start, band| {
            let right = right.view().subcols(start, band.ncols());
            matmul(band, Accum::Replace, self.view(), right, 1.0, Par::Seq);
        });
        product
    }

    /// `M N^T`.
    pub(crate) fn against(&self, other: &Self) -> Self {
        let product = self.view() * other.view().transpose();
        Self::from_fn(self.height(), other.height(), |row, column| product[(row, column)])
    }

    /// Replaces `M` by `left M`, which has no more rows, in place.
    fn premultiply(&mut self, left: &Self) {
        self.each_band(|_, band| {
            let product = band.as_ref().transpose() * left.view().transpose();
            band.subrows_mut(0, left.height()).copy_from(product.transpose());
        });
        self.values.truncate(left.height() * self.columns);
    }

    /// The lower triangle of `M M^T`, summed in the precision of `T`.
    pub(crate) fn gram<T: faer::traits::RealField + From<f32> + Send>(&self) -> Mat<T> {
        let height = self.height();
        let add_band = |mut sum: Mat<T>, start: usize| {
            let value = |column, row| T::from(self.values[row * self.columns + start + column]);
            let band = Mat::from_fn(BAND.min(self.columns - start), height, value);
            let (lower, full) = (BlockStructure::TriangularLower, BlockStructure::Rectangular);
            triangular::matmul(
                &mut sum,
                lower,
                Accum::Add,
                band.transpose(),
                full,
                &band,
                full,
                T::from(1.0),
                Par::Seq,
            );
            sum
        };
        let starts: Vec<usize> = (0..self.columns).step_by(BAND).collect();
        // A fixed split, so that the sum does not depend on the number of cores.
        let parts = starts.par_chunks(starts.len().div_ceil(4));
        let parts: Vec<Mat<T>> =
            parts.map(|part| part.iter().copied().fold(Mat::zeros(height, height), add_band)).collect();
        parts.into_iter().fold(Mat::zeros(height, height), |sum, part| sum + part)
    }

    /// `M^+`, damped: the weakest directions of one object's mapping would magnify how another differs from it.
    pub(crate) fn pseudoinverse(&self) -> Result<Self> {
        const DAMPING: f32 = 0.05;
        let Svd { values, weights, scaled } = Svd::of(self.clone(), usize::MAX)?;
        let damped = |at: usize| values[at].powi(2) + (DAMPING * values[0]).powi(2);
        let shrunk = Self::from_fn(values.len(), weights.height(), |at, row| weights.row(row)[at] / damped(at));
        Ok(scaled.transposed().times(&shrunk))
    }
}

/// `A^-1 B`, from the lower triangle of a positive definite `A`.
pub(crate) fn solve<T: faer::traits::RealField>(system: &Mat<T>, targets: MatRef<'_, T>) -> Result<Mat<T>> {
    Ok(system.llt(Side::Lower).map_err(unstable)?.solve(targets))
}

/// The eigenvalues of a symmetric matrix, largest first, and its eigenvectors as columns.
pub(crate) fn eigen(symmetric: &Mat<f64>) -> Result<(Vec<f64>, Mat<f64>)> {
    let eigen = symmetric.self_adjoint_eigen(Side::Lower).map_err(unstable)?;
    Ok((eigen.S().column_vector().iter().rev().copied().collect(), eigen.U().reverse_cols().to_owned()))
}

/// A truncated SVD of some rows: they are about `weights * scaled`.
pub(crate) struct Svd {
    /// Rank x length: orthogonal rows, each as long as its singular value.
    pub(crate) scaled: Dense,
    /// Rows x rank, with orthonormal columns.
    pub(crate) weights: Dense,
    /// Largest first, and never none.
    pub(crate) values: Vec<f32>,
}

impl Svd {
    /// Keeps at most `rank` directions, and works in the room of `rows`.
    pub(crate) fn of(mut rows: Dense, rank: usize) -> Result<Self> {
        let (squares, vectors) = eigen(&rows.gram::<f64>())?;
        if !squares[0].is_normal() {
            return Err(Error::Data("an object's descriptors are all zero: are its photos blank?".into()));
        }
        let kept = squares.iter().take(rank).take_while(|square| **square > squares[0] * RANK_TOLERANCE.powi(2));
        let values: Vec<f32> = kept.map(|square| square.sqrt() as f32).collect();
        let weights = Dense::from_wide(vectors.subcols(0, values.len()));
        rows.premultiply(&weights.transposed());
        Ok(Self { scaled: rows, weights, values })
    }

    /// The orthonormal `Q` (rank x length) and the `F` (rank x rows) for which the rows are `F^T Q`.
    pub(crate) fn factored(self) -> (Dense, Dense) {
        let Self { scaled: mut basis, weights, values } = self;
        for (row, value) in basis.values.chunks_exact_mut(basis.columns).zip(&values) {
            row.iter_mut().for_each(|entry| *entry /= value);
        }
        (basis, Dense::from_fn(values.len(), weights.height(), |at, row| values[at] * weights.row(row)[at]))
    }
}

/// An SVD of rows that arrive one by one. Whenever it holds twice as many as it must keep, it folds
/// them down, so its memory is fixed by the rank and its time is linear in the rows. Until the
/// first fold it is exact.
pub(crate) struct RunningSvd {
    rank: usize,
    /// The directions kept at the last fold, then the rows that have come since.
    rows: Dense,
    /// The folded rows as combinations of the kept directions.
    weights: Option<Dense>,
}

impl RunningSvd {
    /// Directions kept beyond the rank, so that one which grows later is not lost early.
    const SPARE: usize = 32;

    pub(crate) fn new(length: usize, rank: usize) -> Self {
        Self { rank, rows: Dense { columns: length, values: Vec::new() }, weights: None }
    }

    /// Takes one or more whole rows.
    pub(crate) fn push(&mut self, rows: &[f32]) -> Result<()> {
        let keep = self.rank.saturating_add(Self::SPARE);
        if self.rows.height() >= keep.saturating_mul(2) {
            let svd = self.fold(keep)?;
            (self.rows, self.weights) = (svd.scaled, Some(svd.weights));
        }
        self.rows.values.extend_from_slice(rows);
        Ok(())
    }

    pub(crate) fn finish(mut self) -> Result<Svd> {
        self.fold(self.rank)
    }

    fn fold(&mut self, rank: usize) -> Result<Svd> {
        let mut svd =
            Svd::of(Dense { columns: self.rows.columns, values: std::mem::take(&mut self.rows.values) }, rank)?;
        if let Some(earlier) = self.weights.take() {
            let columns = svd.weights.columns;
            let later = svd.weights.values.split_off(earlier.columns * columns);
            svd.weights = earlier.times(&svd.weights);
            svd.weights.values.extend(later);
        }
        Ok(svd)
    }
}
