//! Learning a model from labelled photos.

pub mod manifold;
