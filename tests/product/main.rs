//! The crate and the command line as their users meet them. One program, since each takes long to link.

mod accuracy;
mod command_line;
mod common;
mod dlib;
mod format;
mod manifests;
mod manifold;
mod photos;
mod predict;
mod render;
mod teach;
mod training;
mod turn;

use std::path::{Path, PathBuf};

use viewfold::{Hints, Model, Picture, Prediction};

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn sample_path(name: &str) -> PathBuf {
    in_repository(&format!("www/samples/{name}.jpg"))
}

fn sample(name: &str) -> Picture<'static> {
    viewfold::dataset::read_photo(sample_path(name)).unwrap()
}

fn answer(model: &Model, picture: &Picture<'_>) -> Prediction {
    model.predict(picture, Hints::default()).unwrap()
}

/// The same category, and an azimuth within 10 degrees.
fn same_answer(a: &Prediction, b: &Prediction) -> bool {
    a.category == b.category && a.azimuth.zip(b.azimuth).is_none_or(|(a, b)| a.distance(b) <= 10.0)
}

#[track_caller]
fn assert_fails<T, E: std::fmt::Display>(result: Result<T, E>, parts: &[&str]) {
    let message = result.err().unwrap_or_else(|| panic!("no error with {parts:?}")).to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks one of {parts:?}");
}
