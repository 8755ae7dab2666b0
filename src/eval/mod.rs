//! Scoring a model on labelled photos.

pub mod detection;
pub mod turntable;
