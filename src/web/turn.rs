//! The turn between two photos, for JavaScript.
