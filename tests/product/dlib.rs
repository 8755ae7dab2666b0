use std::io::Write;
use std::process::{Command, Stdio};

use crate::{common, in_repository, sample};

#[test]
fn hog_agrees_with_dlib() {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("fhog");
    let built = Command::new("c++")
        .arg(in_repository("tests/dlib/fhog.cpp"))
        .args(["-std=c++17", "-ldlib", "-o"])
        .arg(&program)
        .output();
    if !built.is_ok_and(|built| built.status.success()) {
        return common::lacking("a C++ compiler with dlib's headers");
    }
    for (name, width, height) in [("motorcycle", 112, 112), ("cat", 203, 149), ("car", 320, 237)] {
        let picture = sample(name).resized(width, height);
        let sizes = [width, height].map(|side| side.to_string());
        let mut dlib = Command::new(&program).args(sizes).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        dlib.stdin.take().unwrap().write_all(picture.pixels().as_flattened()).unwrap();
        let printed = String::from_utf8(dlib.wait_with_output().unwrap().stdout).unwrap();
        let theirs: Vec<f32> = printed.lines().map(|line| line.parse().unwrap()).collect();
        let ours: Vec<f32> = viewfold::hog(&picture).cells().flatten().copied().collect();
        assert_eq!(ours.len(), theirs.len());
        // Only ties differ: see "HOG" in docs/method.md.
        let gaps: Vec<f32> = ours.iter().zip(&theirs).map(|(a, b)| (a - b).abs()).collect();
        let close = gaps.iter().filter(|gap| **gap < 1e-3).count() as f32 / gaps.len() as f32;
        let mean = gaps.iter().sum::<f32>() / gaps.len() as f32;
        assert!(close > 0.98 && mean < 1e-4, "{name}: {close} are close, and the mean gap is {mean}");
    }
}
