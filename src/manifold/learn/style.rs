//! The style space and the tensor that goes with it.

use faer::Mat;

use super::Mapping;
use super::algebra::{RunningSvd, Svd, eigen};
use crate::manifold::{Dense, KernelMap, Viewpoint};
use crate::{Error, Result};

/// The generative model `z = A x_2 s x_3 psi(v)` (Eq. 2), and the style `s` of each mapping.
#[derive(Clone, Debug, PartialEq)]
pub struct StyleSpace {
    /// `A`: style dimensions x (centres x descriptor dimensions).
    tensor: Dense,
    /// Mappings x style dimensions, with orthonormal columns.
    pub(super) styles: Dense,
    centres: usize,
}

impl StyleSpace {
    /// By the SVD of the vectorised `mappings`, to at most `dimensions`. Fails unless they have one shape.
    pub fn unsupervised(mappings: &[Mapping], dimensions: usize) -> Result<Self> {
        let shape = |mapping: &Mapping| (mapping.coefficients.height(), mapping.coefficients.values.len());
        let common = mappings.first().map(shape).filter(|first| mappings.iter().all(|other| shape(other) == *first));
        let (centres, length) =
            common.ok_or_else(|| Error::Data("a style space needs mappings of one shape".into()))?;
        let mut svd = RunningSvd::new(length, dimensions.max(1));
        mappings.iter().try_for_each(|mapping| svd.push(&mapping.coefficients.values))?;
        Ok(Self::from_svd(svd.finish()?, centres))
    }

    pub(super) fn from_svd(Svd { mut scaled, weights, .. }: Svd, centres: usize) -> Self {
        scaled.values.shrink_to_fit();
        Self { tensor: scaled, styles: weights, centres }
    }

    /// Cut down to the `dimensions` that best part the `categories`, one for each mapping, by a
    /// regularised linear discriminant. Dimensions past the number of categories keep the most of
    /// what is left. The tensor is the least-squares fit to the new styles.
    pub fn supervised(&self, categories: &[usize], dimensions: usize) -> Result<Self> {
        const SHRINKAGE: f64 = 0.1;
        if categories.len() != self.styles.height() {
            return Err(Error::Data("a supervised style space needs a category for each mapping".into()));
        }
        let (count, width) = (categories.len(), self.dimensions());
        // Distances between these are distances between the mappings.
        let lengths: Vec<f32> = self.tensor.rows().map(|row| crate::manifold::dot(row, row).sqrt()).collect();
        let points = Dense::from_fn(count, width, |row, at| self.styles.row(row)[at] * lengths[at]);
        let mean_of = |category: usize| {
            let share = 1.0 / categories.iter().filter(|other| **other == category).count() as f32;
            points.mix(&categories.iter().map(|other| if *other == category { share } else { 0.0 }).collect::<Vec<_>>())
        };
        let mut known = std::collections::HashMap::new();
        let means =
            categories.iter().map(|&category| known.entry(category).or_insert_with(|| mean_of(category)).clone());
        let (means, points) = (Dense::from_rows(width, means).wide(), points.wide());
        let strays = &points - &means;
        let floor = (SHRINKAGE * strays.squared_norm_l2() + 1e-6 * points.squared_norm_l2()) / width as f64;
        let (spreads, axes) = eigen(&(strays.transpose() * &strays))?;
        let whitening = Mat::from_fn(width, width, |row, at| axes[(row, at)] / (spreads[at].max(0.0) + floor).sqrt());
        let (means, points) = (means * &whitening, points * &whitening);
        let (_, directions) = eigen(&(means.transpose() * &means + points.transpose() * &points * 1e-3))?;
        let styles = (points * directions.subcols(0, dimensions.clamp(1, width))).qr().compute_thin_Q();
        let styles = Dense::from_wide(styles.as_ref());
        Ok(Self { tensor: styles.transposed().times(&self.styles).times(&self.tensor), styles, centres: self.centres })
    }

    /// The paper's `d`.
    pub fn dimensions(&self) -> usize {
        self.styles.columns
    }

    /// The style of each mapping that it was made from.
    pub fn styles(&self) -> impl Iterator<Item = &[f32]> {
        self.styles.rows()
    }

    /// `A x_2 s`: the mapping of any style, which synthesises its descriptor at any viewpoint.
    pub fn mapping(&self, style: &[f32]) -> Mapping {
        Mapping { coefficients: Dense { columns: self.tensor.columns / self.centres, values: self.tensor.mix(style) } }
    }

    /// `(A x_3 psi(v))^T`, the paper's `V_i`: style dimensions x descriptor dimensions.
    pub(super) fn at_view(&self, kernel: &KernelMap, view: Viewpoint) -> Dense {
        use rayon::prelude::*;
        let (map, length) = (kernel.at(view), self.tensor.columns / self.centres);
        let mut values = vec![0.0; self.dimensions() * length];
        values.par_chunks_mut(length).zip(self.tensor.values.par_chunks(self.tensor.columns)).for_each(
            |(sum, slices)| {
                for (slice, weight) in slices.chunks_exact(length).zip(&map).filter(|(_, weight)| **weight > 1e-7) {
                    sum.iter_mut().zip(slice).for_each(|(sum, value)| *sum += weight * value);
                }
            },
        );
        Dense { columns: length, values }
    }
}
