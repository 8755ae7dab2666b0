//! Fitting the object-view manifold to turns of objects.
