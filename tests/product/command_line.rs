use std::process::Command;

use crate::common::viewfold;
use crate::{assert_fails, sample_path};

#[test]
fn a_folder_is_answered_in_order_past_a_bad_file() {
    let folder = tempfile::tempdir().unwrap();
    for (name, sample) in [("2.JPG", "car"), ("10.png", "cat"), ("=1+1, \"a\".jpg", "chair"), (".hidden.jpg", "car")] {
        std::fs::copy(
            sample_path(sample),
            folder.path().join(name.replace('"', if cfg!(windows) { "" } else { "\"" })),
        )
        .unwrap();
    }
    std::fs::write(folder.path().join("3.jpg"), "").unwrap();
    std::fs::write(folder.path().join("notes.txt"), "not a photo").unwrap();
    let run = |arguments: &[&str]| {
        Command::new(env!("CARGO_BIN_EXE_viewfold"))
            .arg("predict")
            .args(arguments)
            .current_dir(&folder)
            .output()
            .unwrap()
    };

    let output = run(&["--json", "."]);
    let lines: Vec<serde_json::Value> =
        serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect();
    let categories: Vec<_> = lines.iter().map(|line| line["category"].as_str()).collect();
    assert_eq!((output.status.code(), categories), (Some(1), vec![Some("car"), None, None, Some("chair")]));
    assert_eq!(lines[1]["error"], "the file is empty");

    let name = &lines[3]["image"].as_str().unwrap()[2..];
    let table = run(&["--csv", name]).stdout;
    let row = csv::Reader::from_reader(&table[..]).into_records().next().unwrap().unwrap();
    assert_eq!((&row[0], &row[1], row.len()), (&*format!("'{name}"), "chair", 10));
}

#[test]
fn bad_options_are_named() {
    let car = sample_path("car");
    let predict = |option: &str, value: &str| viewfold(["predict", option, value, car.to_str().unwrap()]);
    assert!(predict("--box", "-10,40,560,400").unwrap().contains("car ("));
    assert_fails(predict("--box", "1,2,3"), &["four numbers"]);
    assert_fails(predict("--box", "1,2,0,4"), &["empty"]);
    assert_fails(predict("--box", "900,2,3,4"), &["outside"]);
    assert_fails(predict("--category", "cat"), &["\"cat\"", "sofa"]);
    assert_fails(predict("--model", car.to_str().unwrap()), &["car.jpg", "not a viewfold model"]);
}
