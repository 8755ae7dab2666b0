//! What every solver leaves: one bank, and how to read it out.

use serde::{Deserialize, Serialize};

use super::classifier::StyleClassifier;
use super::view::Grid;
use super::{Dense, KernelMap, Viewpoint};
use crate::Result;
use crate::error::require;
use crate::projector::Bank;

/// The most azimuths, elevations and kernel centres that a manifold may have.
pub(super) const MAX_AZIMUTHS: usize = 360;
const MAX_ELEVATIONS: usize = 19;
pub(super) const MAX_CENTRES: usize = 2048;

/// A learned object-view manifold, ready to [read](Self::read) descriptors.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifold {
    pub(crate) categories: Vec<String>,
    /// Whose each style is or, for a solver without styles, each basis.
    pub(crate) owners: Vec<Owner>,
    pub(crate) kernel: KernelMap,
    pub(crate) grid: Grid,
    pub(crate) bank: Bank,
    pub(crate) read_out: ReadOut,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Owner {
    pub(crate) category: usize,
    pub(crate) instance: Option<String>,
    /// The elevation of its viewing circle, if it is one of several.
    pub(crate) elevation: Option<f64>,
    /// Whether it looks the same from every side.
    pub(crate) degenerate: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ReadOut {
    /// The bank has a basis for each view of the grid.
    Styles(Styles),
    /// The bank has a basis for each owner. Each has a decoder (centres x rank) as [`Pose`] says.
    Curves(Pose, Vec<Dense>),
    /// The bank has one vector for each training photo, taken from these viewpoints.
    Photos(Vec<Viewpoint>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Styles {
    pub(crate) inference: Inference,
    /// For each view, the `F_i` (rank x style dimensions) of `V_i = Q_i F_i`. Its rows are orthogonal.
    pub(crate) factors: Vec<Dense>,
    /// Owners x style dimensions.
    pub(crate) styles: Dense,
    pub(crate) classifier: StyleClassifier,
}

/// How the view is found among the view-specific projectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Inference {
    /// The most energy (Eq. 5).
    Energy,
    /// The style nearest to a category's subspace (Eq. 4).
    Intersection,
    /// Alternating between the best view for the style and the best style for the view (Eq. 3).
    Iterative,
}

/// How the view is found once an instance's or a category's projector has won.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Pose {
    /// The view whose kernel map is nearest to the decoded one (Eq. 7).
    Kernel,
    /// The view whose synthesised descriptor is nearest to the photo's.
    Synthesis,
}

impl Manifold {
    /// The names of its categories.
    pub fn categories(&self) -> &[String] {
        &self.categories
    }

    /// Whether it can name this object.
    pub fn knows(&self, category: &str, instance: &str) -> bool {
        let is_it =
            |owner: &Owner| owner.instance.as_deref() == Some(instance) && self.categories[owner.category] == category;
        self.owners.iter().any(is_it)
    }

    /// The categories whose objects all look the same from every side.
    pub fn degenerate_categories(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.categories.iter().map(|name| Some(name.as_str())).collect();
        self.owners.iter().filter(|owner| !owner.degenerate).for_each(|owner| names[owner.category] = None);
        names.into_iter().flatten().collect()
    }

    /// The length of the descriptors that it reads.
    pub fn dimensions(&self) -> usize {
        self.bank.dimensions()
    }

    /// The sampled views, in the order of [`Reading::view_scores`](super::Reading::view_scores).
    pub fn views(&self) -> Vec<Viewpoint> {
        (0..self.grid.len()).map(|at| self.grid.view(at)).collect()
    }

    /// The style space, if the bank is of view-specific projectors.
    pub(crate) fn styles(&self) -> Option<&Styles> {
        if let ReadOut::Styles(styles) = &self.read_out { Some(styles) } else { None }
    }

    /// Fails unless the parts fit each other.
    pub(crate) fn check(&self) -> Result<()> {
        let Self { owners, kernel, grid, bank, .. } = self;
        let mut owned = vec![false; self.categories.len()];
        let labelled = owners.iter().all(|owner| owned.get_mut(owner.category).map(|seen| *seen = true).is_some());
        require(labelled && !owned.is_empty() && !owned.contains(&false), "the objects do not fit the categories")?;
        let mut elevations = owners.iter().filter_map(|owner| owner.elevation).chain(grid.elevations.iter().copied());
        let sampled = (2..=MAX_AZIMUTHS).contains(&grid.azimuths) && grid.elevations.len() <= MAX_ELEVATIONS;
        require(sampled && elevations.all(|degrees| degrees.abs() <= 90.0), "the views are out of range")?;
        let bounded = kernel.centres() <= MAX_CENTRES && (1e-4..=100.0).contains(&kernel.deviation);
        require(bounded && kernel.centres.columns == 3, "the kernel map is out of range")?;
        let shaped = |tables: &[Dense], shape: &dyn Fn(usize) -> (usize, usize)| {
            let fits = |(at, table): (usize, &Dense)| (table.height(), table.columns) == shape(bank.span(at).len());
            tables.len() == bank.len() && tables.iter().enumerate().all(fits)
        };
        let fits = match &self.read_out {
            ReadOut::Styles(Styles { inference, factors, styles, classifier }) => {
                bank.len() == grid.len()
                    && styles.height() == owners.len()
                    && shaped(factors, &|rank| (rank, styles.columns))
                    && classifier.fits(owned.len(), styles.columns)
                    && (*inference != Inference::Intersection || matches!(classifier, StyleClassifier::Subspaces(_)))
            }
            ReadOut::Curves(_, decoders) => {
                bank.len() == owners.len() && shaped(decoders, &|rank| (kernel.centres(), rank))
            }
            ReadOut::Photos(views) => {
                bank.len() == owners.len()
                    && views.len() == owners.len()
                    && (0..bank.len()).all(|at| bank.span(at).len() == 1)
            }
        };
        require(fits, "the read-out does not fit the bank")
    }
}
