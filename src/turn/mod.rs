//! The angle between two photos of any object.
