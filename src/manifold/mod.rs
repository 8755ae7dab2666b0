//! The object-view manifold of Bakry and Elgammal: mappings, the style space and its solvers.
//!
//! This module works on descriptors of any kind, as slices of `f32`. A `Learner` takes objects one
//! at a time and gives a [`Manifold`], which reads a descriptor's category, instance and viewpoint.
//! `fit::manifold` does the same from photos, and gives a [`Model`](crate::Model).

#[cfg(feature = "tools")]
mod add;
mod classifier;
mod dense;
#[cfg(feature = "train")]
mod learn;
mod read;
mod solved;
#[cfg(feature = "tools")]
mod svm;
mod view;

pub(crate) use dense::{Dense, dot};
#[cfg(feature = "train")]
pub(crate) use learn::algebra;
#[cfg(feature = "train")]
pub use learn::{Classifier, Elevations, Learner, Mapping, RankAnalysis, Settings, Solver, StyleSpace, circles};
pub use read::Reading;
pub(crate) use read::best;
pub use solved::{Manifold, Pose};
#[cfg(feature = "train")]
pub(crate) use svm::separate;
pub use view::{KernelMap, Viewpoint};
