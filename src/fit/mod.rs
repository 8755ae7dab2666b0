//! Learning a model from labelled photos.

pub(crate) mod descent;
mod import;
pub mod manifold;
mod photos;

pub use import::Architecture;
pub use photos::{Fitted, HeldOut, NetworkSource, Recipe, TrainingData, from_photos};
