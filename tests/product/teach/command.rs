//! `viewfold teach` and `viewfold add`.

use serde_json::Value;

use super::scenes::sample_path;
use crate::common::viewfold;

fn path(name: &str) -> String {
    sample_path(name).to_str().unwrap().into()
}

fn json(arguments: &[&str]) -> Value {
    serde_json::from_str(&viewfold(arguments).unwrap()).unwrap()
}

#[test]
fn a_folder_is_taught_and_a_photo_added_to_the_same_file() {
    let folder = tempfile::tempdir().unwrap();
    for step in 0..12 {
        let photo = sample_path(&format!("scooter-{:03}", (90 + 30 * step) % 360));
        std::fs::copy(photo, folder.path().join(format!("{}.jpg", step + 1))).unwrap();
    }
    let (photos, model) = (folder.path().to_str().unwrap(), folder.path().join("mine.vfm"));
    let model = model.to_str().unwrap();
    let report = json(&["teach", "--category", "scooter", "--front", "10", "--json", photos, "-o", model]);
    assert_eq!((&report["azimuths"][9], &report["direction"]), (&0.0.into(), &"left".into()));
    viewfold(["add", "--model", model, "--category", "Tom", &path("cat"), "-o", model]).unwrap();
    // Neither what was taught nor a photo is written over.
    let photo = format!("{photos}/.spare.jpg");
    std::fs::copy(path("cat"), &photo).unwrap();
    for (output, advice) in [(model, "--model"), (&photo[..], "not a .vfm")] {
        assert!(viewfold(["add", "--category", "Rex", &path("cat"), "-o", output]).unwrap_err().contains(advice));
    }

    let answer = |name| json(&["predict", "--json", "--model", model, &path(name)]);
    let scooter = answer("scooter-135");
    assert!(
        scooter["category"] == "scooter" && (scooter["azimuth"].as_f64().unwrap() - 135.0).abs() < 10.0,
        "{scooter}"
    );
    assert!(answer("cat")["category"] == "Tom" && answer("cat")["azimuth"].is_null());
    assert_eq!(answer("car")["category"], "car");

    let before = std::fs::read(model).unwrap();
    let failures = [
        (vec!["teach", "--front", "13", photos], "there are 12 views"),
        (vec!["teach", "--azimuths", "0,x", photos], "a number of degrees"),
        (vec!["teach", "--elevation", "9", photos], "for a mesh"),
        (vec!["add", "--box", "900,0,5,5", photos], "1.jpg: the box is outside"),
        (vec!["add", photos, "missing.jpg"], "missing.jpg"),
    ];
    for (arguments, words) in failures {
        let message =
            viewfold([&arguments[..], &["--category", "x", "--model", model, "-o", model]].concat()).unwrap_err();
        assert!(message.contains(words), "{message}");
    }
    assert_eq!(std::fs::read(model).unwrap(), before);
}

#[test]
fn a_mesh_is_taught_from_its_renders() {
    let folder = tempfile::tempdir().unwrap();
    let [mesh, model] = ["wedge.obj", "wedge.vfm"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    std::fs::write(&mesh, "v 0 0 2\nv 1 0 -1\nv -1 0 -1\nv 0 1 -1\nf 1 2 3\nf 1 2 4\nf 1 3 4\nf 2 3 4\n").unwrap();
    let report = json(&["teach", "--model", "lite", "--category", "wedge", "--json", &mesh, "-o", &model]);
    assert!(report["hasAzimuth"] == true && report["covered"].as_array().unwrap().len() == 72, "{report}");
}
