//! Meshes drawn as labelled views.
