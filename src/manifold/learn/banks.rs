//! Each solver's bases, and what reads them out.

use std::collections::BTreeMap;

use super::algebra::{RunningSvd, Svd};
use super::{Classifier, Mapping, Settings, Solver, StyleSpace, grassmann};
use crate::Result;
use crate::manifold::classifier::StyleClassifier;
use crate::manifold::solved::{Inference, Owner, ReadOut, Styles};
use crate::manifold::view::Grid;
use crate::manifold::{Dense, KernelMap, Pose};
use crate::projector::Bank;

/// Orthonormal bases on their way into a bank.
#[derive(Default)]
pub(super) struct Bases {
    vectors: Vec<f32>,
    ranks: Vec<usize>,
}

impl Bases {
    pub(super) fn push(&mut self, basis: &Dense) {
        self.vectors.extend_from_slice(&basis.values);
        self.ranks.push(basis.height());
    }

    pub(super) fn into_bank(self, bits: u32) -> Bank {
        Bank::new(&self.vectors, self.ranks, bits)
    }
}

/// The view-specific projectors: a basis of each `V_i`, and the classifier of their styles.
pub(super) fn by_view(
    settings: &Settings,
    space: &StyleSpace,
    kernel: &KernelMap,
    grid: &Grid,
    owners: &[Owner],
) -> Result<(Bases, Styles)> {
    let (mut bases, mut factors) = (Bases::default(), Vec::new());
    for view in 0..grid.len() {
        let (basis, factor) = Svd::of(space.at_view(kernel, grid.view(view)), usize::MAX)?.factored();
        bases.push(&basis);
        factors.push(factor);
    }
    let inference = match settings.solver {
        Solver::Intersection => Inference::Intersection,
        Solver::Iterative => Inference::Iterative,
        _ => Inference::Energy,
    };
    let styles = space.styles.clone();
    let categories = owners.iter().map(|owner| owner.category + 1).max().unwrap_or(0);
    let subspace = |category: usize| {
        let members = styles.rows().zip(owners).filter(|(_, owner)| owner.category == category);
        let members = Dense::from_rows(styles.columns, members.map(|member| member.0));
        // The categories share out the dimensions, or every subspace would hold every style.
        let rank = (members.height() * styles.columns).div_ceil(owners.len());
        Ok(Svd::of(members, rank)?.factored().0)
    };
    let classifier = match settings.classifier {
        Classifier::Svm if inference != Inference::Intersection => StyleClassifier::svm(&styles, owners, categories),
        Classifier::Knn if inference != Inference::Intersection => StyleClassifier::Neighbours(settings.neighbours),
        _ => StyleClassifier::Subspaces((0..categories).map(subspace).collect::<Result<_>>()?),
    };
    Ok((bases, Styles { inference, factors, styles, classifier }))
}

/// The instance-specific or category-specific projectors, while their mappings arrive.
#[derive(Default)]
pub(super) struct Curves {
    bases: Bases,
    owners: Vec<Owner>,
    decoders: Vec<Dense>,
    /// For the category solver: each category's stacked mappings, their mean and their number.
    stacks: BTreeMap<usize, (RunningSvd, Mapping, usize)>,
    /// For the Grassmann solver: each category's mappings, [factored](Svd::factored).
    points: BTreeMap<usize, Vec<(Dense, Dense)>>,
}

impl Curves {
    pub(super) fn push(&mut self, settings: &Settings, owner: &Owner, mapping: Mapping) -> Result<()> {
        let (centres, length) = (mapping.coefficients.height(), mapping.coefficients.columns);
        if settings.solver == Solver::Category {
            let fresh = || (RunningSvd::new(length, settings.rank.unwrap_or(8 * centres)), mapping.clone(), 0);
            let (svd, mean, count) = self.stacks.entry(owner.category).or_insert_with(fresh);
            *count += 1;
            mean.average_in(&mapping, *count);
            return svd.push(&mapping.coefficients.values);
        }
        let (basis, factor) = Svd::of(mapping.coefficients, usize::MAX)?.factored();
        if settings.solver == Solver::Grassmann {
            self.points.entry(owner.category).or_default().push((basis, factor));
            return Ok(());
        }
        self.keep(settings.pose, owner.clone(), &basis, &factor)
    }

    /// `curve` (rank x centres) takes a view's kernel map to its coordinates on `basis`.
    fn keep(&mut self, pose: Pose, owner: Owner, basis: &Dense, curve: &Dense) -> Result<()> {
        self.decoders.push(if pose == Pose::Kernel { curve.pseudoinverse()? } else { curve.transposed() });
        self.bases.push(basis);
        self.owners.push(owner);
        Ok(())
    }

    /// A projector that several objects share finds the view on their mean mapping.
    fn keep_shared(&mut self, pose: Pose, category: usize, basis: &Dense, mean: &Mapping) -> Result<()> {
        let owner = Owner { category, instance: None, elevation: None, degenerate: false };
        self.keep(pose, owner, basis, &basis.against(&mean.coefficients))
    }

    pub(super) fn finish(mut self, settings: &Settings) -> Result<(Bases, Vec<Owner>, ReadOut)> {
        for (category, (svd, mean, _)) in std::mem::take(&mut self.stacks) {
            self.keep_shared(settings.pose, category, &svd.finish()?.factored().0, &mean)?;
        }
        for (category, points) in std::mem::take(&mut self.points) {
            let bases: Vec<&Dense> = points.iter().map(|point| &point.0).collect();
            let rank = settings.rank.unwrap_or(points[0].1.columns);
            for (members, basis) in grassmann::k_means(&bases, settings.clusters, rank)? {
                let mapping = |at: usize| Mapping { coefficients: points[at].1.transposed().times(&points[at].0) };
                if let Some(mean) = Mapping::mean(members.into_iter().map(mapping)) {
                    self.keep_shared(settings.pose, category, &basis, &mean)?;
                }
            }
        }
        Ok((self.bases, self.owners, ReadOut::Curves(settings.pose, self.decoders)))
    }
}
