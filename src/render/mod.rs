//! A software renderer, which turns meshes into labelled views.
//!
//! A mesh stands with +Y up and its front towards +Z, as glTF has it.

mod camera;
mod gltf;
mod mesh;
mod obj;
mod raster;
mod shade;

pub use camera::Camera;
pub use mesh::{MAX_TRIANGLES, Mesh};
pub(crate) use shade::Light;
#[cfg(feature = "train")]
pub(crate) use shade::Surface;

use crate::{Picture, Region};

pub(crate) type Vector = nalgebra::Vector3<f32>;

impl Mesh {
    /// The mesh in its own colours, evenly lit and smooth-edged, on a plain `background` of
    /// `width` by `height` pixels. Also its box.
    pub fn view(&self, camera: Camera, background: [u8; 3], width: usize, height: usize) -> (Picture<'static>, Region) {
        const OVERSAMPLING: usize = 2;
        let mut canvas = Picture::from_fn(width * OVERSAMPLING, height * OVERSAMPLING, |_, _| background);
        let frame = canvas.frame();
        let region = self.draw(&mut canvas, frame.grown(-0.1), camera, &Light::default(), |surface| surface.colour);
        let picture = canvas.resized(width, height);
        let region = region.carried(frame, picture.frame());
        (picture, region)
    }
}
