//! Photos, manifests and models on disk.

mod disk;
mod manifest;
mod photo;
mod table;
pub mod turns;

pub use disk::{photos_in, read_model, write_whole};
pub use manifest::{Label, Manifest, Split};
pub use photo::{decode_photo, read_depth, read_photo};
