//! Photos, manifests and models on disk.

mod disk;
mod manifest;
#[cfg(feature = "tools")]
mod meshes;
mod photo;
mod table;
mod turns;

pub use disk::{photos_in, read_model, write_whole};
pub use manifest::{Label, Manifest, Split};
#[cfg(feature = "tools")]
pub use meshes::{read_mesh, read_meshes};
pub use photo::{decode_photo, encode_jpeg, read_depth, read_photo};
pub use turns::Turn;
