//! Says what the object in a photo is and which way it faces.
//!
//! A [`Model`] finds the main object in a [`Picture`], describes it with HOG and learned channels,
//! and searches a bank of view-specific projectors (Bakry and Elgammal, "Untangling Object-View
//! Manifold for Multiview Recognition and Pose Estimation", ECCV 2014) for its category and
//! [`Azimuth`].
//!
//! ```no_run
//! use viewfold::{Hints, Model, dataset::read_photo};
//!
//! let photo = read_photo("car.jpg")?;
//! let prediction = Model::default_model().predict(&photo, Hints::default())?;
//! println!("{:?} at {:?}", prediction.category, prediction.azimuth);
//! # Ok::<(), viewfold::Error>(())
//! ```

mod azimuth;
mod error;
mod features;
mod kernel;
mod model;
mod picture;
mod progress;
mod projector;
mod recognise;
#[cfg(feature = "web")]
mod web;

#[cfg(feature = "bench")]
pub mod bench;
#[cfg(feature = "files")]
pub mod dataset;
#[cfg(feature = "train")]
pub mod eval;
#[cfg(feature = "train")]
pub mod fit;
pub mod manifold;
#[cfg(feature = "tools")]
pub mod render;
#[cfg(feature = "tools")]
pub mod teach;
pub mod track;
#[cfg(feature = "tools")]
pub mod turn;

pub use azimuth::Azimuth;
pub use error::{Error, Result};
pub use features::{FeatureMap, hog};
pub use model::Model;
pub use picture::{Depth, MAX_PIXELS, Picture, Region};
pub use progress::Progress;
#[cfg(feature = "tools")]
pub use recognise::manifold::explain::{Explanation, Projectors, StylePlot};
pub use recognise::{AzimuthChance, CategoryChance, Hints, Prediction};
