//! Names the main object in a photo, and the way that it faces.
//!
//! `cargo run --release --example predict -- photo.jpg`

use viewfold::dataset::read_photo;
use viewfold::{Hints, Model};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let photo = read_photo(std::env::args_os().nth(1).ok_or("give the path of a photo")?)?;
    let prediction = Model::default_model().predict(&photo, Hints::default())?;
    match (prediction.category, prediction.azimuth) {
        (Some(category), Some(azimuth)) => println!("{category}, at {} degrees", azimuth.degrees()),
        (Some(category), None) => println!("{category}"),
        (None, _) => println!("none of these"),
    }
    Ok(())
}
