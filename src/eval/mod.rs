//! Scoring a model on labelled photos.

pub mod detection;
mod photos;
pub mod turntable;

pub use photos::{Evaluation, Protocol, Report, Scores, Share, evaluate};
