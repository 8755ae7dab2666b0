//! Draws a mesh from one side, as the page's samples were drawn.
//!
//! `cargo run --release --example render -- MESH AZIMUTH ELEVATION OUTPUT.jpg`

use viewfold::Azimuth;
use viewfold::dataset::{encode_jpeg, read_mesh, write_whole};
use viewfold::render::Camera;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [mesh, azimuth, elevation, output] = &arguments[..] else {
        return Err("give a mesh, an azimuth, an elevation and a file to write".into());
    };
    let camera = Camera::new(Azimuth::new(azimuth.parse()?)?, elevation.parse()?);
    let (picture, _) = read_mesh(mesh)?.view(camera, [240, 238, 234], 1280, 960);
    Ok(write_whole(output, &encode_jpeg(&picture.resized(640, 480), 85)?)?)
}
