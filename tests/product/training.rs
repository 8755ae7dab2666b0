use std::path::Path;

use crate::common::viewfold;
use crate::{assert_fails, in_repository, sample_path};

/// The strip of samples as a manifest. Every third frame is for testing.
fn write_manifest(folder: &Path, category: &str) -> String {
    let row = |degrees: usize| {
        let split = if degrees % 45 == 15 { "test" } else { "train" };
        format!("{},{category},{degrees},{split}\n", sample_path(&format!("scooter-{degrees:03}")).display())
    };
    let path = folder.join("labels.csv");
    std::fs::write(
        &path,
        format!("image,category,azimuth,split\n{}", (0..360).step_by(15).map(row).collect::<String>()),
    )
    .unwrap();
    path.to_str().unwrap().into()
}

#[test]
fn training_is_repeatable_and_its_model_scores() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let (labels, recipe) = (write_manifest(folder.path(), "<b>scooter"), in_repository("tests/formats/small.toml"));
    for output in ["first.vfm", "second.vfm"] {
        viewfold(["train", &labels, "--recipe", recipe.to_str().unwrap(), "-o", &file(output)]).unwrap();
    }
    assert!(std::fs::read(file("first.vfm")).unwrap() == std::fs::read(file("second.vfm")).unwrap());

    let scores = viewfold([
        "eval",
        &labels,
        "--model",
        &file("first.vfm"),
        "--json",
        "--tolerance",
        "1",
        "--html",
        &file("report.html"),
    ]);
    let scores: serde_json::Value = serde_json::from_str(&scores.unwrap()).unwrap();
    assert_eq!(scores["whole"]["category"]["right"], 8);
    assert!(scores["whole"]["medianAzimuthError"].as_f64().unwrap() < 15.0, "{scores}");
    let report = std::fs::read_to_string(file("report.html")).unwrap();
    assert!(report.contains("&lt;b&gt;scooter") && !report.contains("<b>") && report.contains("data:image/jpeg"));
}

#[test]
fn a_failed_run_leaves_the_model_file_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let (labels, output, recipe) =
        (write_manifest(folder.path(), "scooter"), folder.path().join("old.vfm"), folder.path().join("recipe.toml"));
    std::fs::write(&output, "old").unwrap();
    for (text, cause) in [("categories = ['tram']", "\"tram\""), ("rank = 0", "rank"), ("epoch = 3", "epoch")] {
        std::fs::write(&recipe, text).unwrap();
        assert_fails(
            viewfold(["train", &labels, "--recipe", recipe.to_str().unwrap(), "-o", output.to_str().unwrap()]),
            &[cause],
        );
        assert_eq!(std::fs::read(&output).unwrap(), b"old");
    }
}
