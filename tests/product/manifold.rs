//! The paper's solvers from photos on disk, through the library and the command line.

use std::path::{Path, PathBuf};

use serde_json::Value;
use viewfold::dataset::{Manifest, Split, read_model, read_photo};
use viewfold::eval::turntable::{Scores, outcomes};
use viewfold::fit::manifold::{Recipe, Trainer};
use viewfold::manifold::Solver;
use viewfold::{Azimuth, Hints, Model, Picture, Region};

use crate::common::{data, viewfold};

const SIDE: usize = 64;
const KINDS: [&str; 2] = ["fork", "star"];

/// Whether a flat shape, turned in the picture's plane, covers a pixel. Kind 2 is a disc, and kind 3 a hook.
fn covers(kind: usize, size: f64, degrees: f64, x: usize, y: usize) -> bool {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let [x, y] = [x, y].map(|at| ((at as f64 + 0.5) / SIDE as f64 * 2.0 - 1.0) / size);
    let (along, across) = (x * cos + y * sin, y * cos - x * sin);
    let (radius, angle) = (x.hypot(y), across.atan2(along));
    match kind {
        0 => radius < 0.95 && (across.abs() < 0.16 || (along > 0.25 && along < 0.6)),
        1 => radius < 0.55 + 0.22 * (5.0 * angle).cos() + 0.2 * angle.cos(),
        2 => radius < 0.8,
        _ => (0.5..0.9).contains(&radius) && angle.abs() > 0.9,
    }
}

fn shape(kind: usize, size: f64, degrees: f64) -> Picture<'static> {
    Picture::from_fn(SIDE, SIDE, |x, y| [if covers(kind, size, degrees, x, y) { 220 } else { 40 }; 3])
}

fn save(picture: &Picture<'_>, path: &Path) -> String {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    let [width, height] = [picture.width(), picture.height()].map(|side| side as u32);
    image::save_buffer(path, picture.pixels().as_flattened(), width, height, image::ColorType::Rgba8).unwrap();
    path.to_str().unwrap().into()
}

/// Folders of two sizes of each shape, 18 views a turn, named so that only a natural sort orders them.
fn turns() -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let objects = folder.path().join("objects");
    for (kind, name) in KINDS.into_iter().chain(["disc"]).enumerate() {
        for (object, size) in [("big", 1.0), ("small", 0.85)] {
            for view in 0..18 {
                save(&shape(kind, size, 20.0 * f64::from(view)), &objects.join(format!("{name}/{object}/{view}.png")));
            }
        }
    }
    (folder, objects)
}

/// Trains on `labels` with `options`, and gives the model's path.
fn train(labels: &Path, options: &str) -> Result<String, String> {
    let model = labels.with_file_name("model.vfm").to_str().unwrap().to_owned();
    viewfold(["train", labels.to_str().unwrap(), "-o", &model].into_iter().chain(options.split_whitespace()))
        .map(|_| model)
}

fn json(arguments: &[&str]) -> Vec<Value> {
    viewfold(arguments.iter().chain(&["--json"]))
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn error(azimuth: &Value, degrees: f64) -> f64 {
    Azimuth::new(azimuth.as_f64().unwrap()).unwrap().distance(Azimuth::new(degrees).unwrap())
}

#[test]
fn every_solver_learns_from_folders() {
    let (folder, objects) = turns();
    let photos = [(0, "a"), (1, "b"), (2, "c")]
        .map(|(kind, name)| save(&shape(kind, 1.0, 223.0), &folder.path().join(name).with_extension("png")));
    for solver in ["view", "instance", "category", "grassmann", "intersection", "iterative", "nearest"] {
        let model =
            train(&objects, &format!("--paper --solver {solver} --cells 6 --centres 18 --views 18 --detector=false"))
                .unwrap();
        let answers = json(&["predict", "--model", &model, &photos[0], &photos[1], &photos[2]]);
        for (answer, kind) in answers.iter().zip(KINDS) {
            assert_eq!(answer["category"], kind, "{solver}");
            assert!(error(&answer["azimuth"], 223.0) < 12.0, "{solver}: {answer}");
            assert_eq!(
                answer["instance"].as_str(),
                (!["category", "grassmann"].contains(&solver)).then_some("big"),
                "{solver}"
            );
        }
        assert_eq!((&answers[2]["category"], &answers[2]["azimuth"]), (&"disc".into(), &Value::Null), "{solver}");
        assert_eq!(json(&["predict", "--model", &model, "--category", "star", &photos[0]])[0]["category"], "star");
        let explanation =
            read_model(&model).unwrap().explain(&read_photo(&photos[0]).unwrap(), Hints::default()).unwrap();
        assert!(explanation.projectors[explanation.winner[0]].energies[explanation.winner[1]] > 0.8, "{solver}");
    }
}

#[test]
fn with_no_options_a_model_scores_and_detects() {
    let (folder, objects) = turns();
    let model = train(&objects, "").unwrap();
    let scores = &json(&["eval", objects.to_str().unwrap(), "--model", &model])[0];
    assert_eq!((&scores["photos"], &scores["instance"]), (&108.into(), &1.0.into()));

    let placed = [(0, 20, 30, 40.0), (1, 150, 70, 300.0)];
    let scene = Picture::from_fn(240, 160, |x, y| {
        let within = |at: usize, from: usize| at.checked_sub(from).filter(|at| *at < SIDE);
        let on = |&(kind, left, top, degrees)| {
            within(x, left).zip(within(y, top)).is_some_and(|(x, y)| covers(kind, 0.95, degrees, x, y))
        };
        [if placed.iter().any(on) { 220 } else { 40 }; 3]
    });
    let found = json(&["detect", "--model", &model, &save(&scene, &folder.path().join("scene.png"))]);
    assert_eq!(found.len(), 2, "{found:?}");
    for (kind, left, top, degrees) in placed {
        let object = found.iter().find(|object| object["category"] == KINDS[kind]).unwrap();
        let region: Region = serde_json::from_value(object["box"].clone()).unwrap();
        assert!(region.overlap(Region::new(left as f64, top as f64, 64.0, 64.0).unwrap()) > 0.5);
        // In a box that is a little off, one of the star's five arms passes for another.
        let arms = (0..[1, 5][kind]).map(|arm| error(&object["azimuth"], degrees + 72.0 * f64::from(arm)));
        assert!(arms.fold(f64::MAX, f64::min) < 20.0, "{} in {region:?}", object["azimuth"]);
    }
    let blank = save(&Picture::from_fn(90, 70, |_, _| [40; 3]), &folder.path().join("blank.png"));
    assert!(viewfold(["detect", "--model", &model, &blank]).unwrap().contains("nothing found"));
}

#[test]
fn depth_with_holes_tells_apart_what_looks_alike() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1));
    let mut pair = |kind: usize, degrees: f64, path: PathBuf| {
        let depth = path.with_file_name(format!("{}-depth.png", path.file_name().unwrap().display()));
        let photo = save(&shape(2, 1.0, 0.0), &path.with_extension("png"));
        let reading = |x: u32, y: u32| {
            let millimetres = if covers(kind, 1.0, degrees, x as usize, y as usize) { 800u16 } else { 900 };
            image::Luma([if random.f32() < 0.1 { 0 } else { millimetres }])
        };
        image::ImageBuffer::from_fn(64, 64, reading).save(&depth).unwrap();
        [photo, depth.to_str().unwrap().into()]
    };
    let objects = folder.path().join("objects");
    for (kind, view) in (0..2).flat_map(|kind| (0..18).map(move |view| (kind, view))) {
        pair(kind, 20.0 * f64::from(view), objects.join(format!("{}/one/{view}", KINDS[kind])));
    }
    let [photo, depth] = pair(1, 130.0, folder.path().join("probe"));
    for channels in ["depth", "rgbd"] {
        let model = train(&objects, &format!("--channels {channels} --detector=false")).unwrap();
        let answer = &json(&["predict", "--model", &model, "--depth", &depth, &photo])[0];
        assert!(answer["category"] == "star" && error(&answer["azimuth"], 130.0) < 8.0, "{channels}: {answer}");
        assert!(viewfold(["predict", "--model", &model, &photo]).unwrap_err().contains("needs the photo's depth map"));
    }
}

#[test]
fn an_object_is_added_by_its_style() {
    let (_folder, objects) = turns();
    let mut model = read_model(train(&objects, "--paper --cells 6 --detector=false").unwrap()).unwrap();
    model.add_by_style(&shape(3, 1.0, 0.0), Hints::default(), "hook", None).unwrap();
    let model = Model::from_bytes(&model.to_bytes()).unwrap();
    let named = |picture| model.predict(&picture, Hints::default()).unwrap().category.unwrap();
    assert_eq!([named(shape(3, 0.98, 4.0)), named(shape(0, 1.0, 90.0))], ["hook", "fork"]);
    assert!(Model::lite().add_by_style(&shape(3, 1.0, 0.0), Hints::default(), "hook", None).is_err());
}

#[test]
fn faults_are_named_and_no_model_is_written() {
    let (folder, objects) = turns();
    let cases = [
        ("--views 1", "views is 1"),
        ("--channels depth", "depth map"),
        ("--elevations sphere", "needs an elevation"),
        ("--cells 0", "cells"),
    ];
    for (options, fault) in cases {
        assert!(train(&objects, options).unwrap_err().contains(fault), "{options}");
    }
    save(&shape(0, 1.0, 0.0), &objects.join("fork/stray.png"));
    assert!(train(&objects, "").unwrap_err().contains("stray.png: a photo belongs in a folder"));
    assert!(!folder.path().join("model.vfm").exists());
}

#[test]
fn a_damaged_model_is_refused_or_harmless() {
    let ((_folder, objects), mut random) = (turns(), fastrand::Rng::with_seed(2));
    let (photo, mut refused) = (shape(0, 1.0, 0.0), 0);
    for solver in ["view", "intersection", "instance"] {
        let options =
            format!("--paper --solver {solver} --cells 2 --centres 3 --views 3 --dimensions 2 --detector=false");
        let bytes = std::fs::read(train(&objects, &options).unwrap()).unwrap();
        let ciborium::Value::Map(mut envelope) = ciborium::from_reader(&bytes[..]).unwrap() else {
            panic!("no envelope")
        };
        let body = envelope[3].1.as_bytes().unwrap().clone();
        // The checksum is made right again, so that each change reaches the checks behind it.
        for at in 0..body.len() {
            let mut body = body.clone();
            body[at] ^= 1 << random.u8(..8);
            (envelope[2].1, envelope[3].1) = (crc32fast::hash(&body).into(), body.into());
            let mut bytes = Vec::new();
            ciborium::into_writer(&ciborium::Value::Map(envelope.clone()), &mut bytes).unwrap();
            refused += usize::from(
                Model::from_bytes(&bytes).and_then(|model| model.predict(&photo, Hints::default())).is_err(),
            );
        }
    }
    assert!(refused > 1000, "{refused}");
}

#[test]
fn the_default_model_finds_two_objects_and_explains_one() {
    let model = Model::default_model();
    let sample = |name: &str| read_photo(Path::new(env!("CARGO_MANIFEST_DIR")).join("www/samples").join(name)).unwrap();
    let halves = ["bus.jpg", "chair.jpg"].map(|name| sample(name).resized(320, 240));
    let both =
        Picture::from_fn(640, 240, |x, y| std::array::from_fn(|at| halves[x / 320].pixels()[y * 320 + x % 320][at]));
    let mut found = model.detect(&both, None, None).unwrap();
    found.sort_by(|a, b| a.region.x().total_cmp(&b.region.x()));
    assert_eq!(found.iter().map(|object| object.category.as_deref().unwrap()).collect::<Vec<_>>(), ["bus", "chair"]);
    assert!(model.detect(&both, Some(1.5), None).is_err());

    let explanation = model.explain(&halves[0], Hints::default()).unwrap();
    let (winner, view) = (&explanation.projectors[explanation.winner[0]], explanation.winner[1]);
    let kept: f32 = explanation.reconstruction.iter().map(|value| value * value).sum();
    assert!(winner.name == "bus" && (kept - winner.energies[view]).abs() < 0.02);
    assert_eq!(explanation.styles.unwrap().curve.len(), winner.energies.len());
}

/// The scores on every `step`th test photo of a set, of the paper's recipe with `solver` or else the chosen one.
fn scores(set: &str, step: usize, solver: Option<Solver>) -> Option<Scores> {
    let manifest = Manifest::read(data()?.join(set).join("labels.csv")).unwrap();
    let [train, mut test] = [Split::Train, Split::Test].map(|split| manifest.turns(Some(split)));
    test.iter_mut().for_each(|turn| turn.views = turn.views.iter().step_by(step).cloned().collect());
    let mut recipe = solver.map_or_else(|| Recipe::suited(&train, None), Recipe::paper);
    (recipe.detector, recipe.calibrate) = (false, false);
    let mut trainer = Trainer::new(Some(&Model::default_model()));
    let model = trainer.fit(&train, &recipe, &()).unwrap().model;
    Some(Scores::of(&outcomes(&model, &test, |label| trainer.predict(&model, label)).unwrap()).unwrap())
}

#[test]
fn the_method_as_written_holds_its_score_on_the_cars() {
    let Some(scores) = scores("epfl-cars", 1, Some(Solver::View)) else { return };
    assert!(scores.azimuth.as_ref().unwrap().within_22_5 >= 0.893, "{scores}");
}

#[test]
fn the_chosen_settings_hold_their_score_on_coil() {
    let Some(scores) = scores("coil-100", 2, None) else { return };
    assert!(scores.instance.unwrap() >= 0.995 && scores.azimuth.as_ref().unwrap().within_5 >= 0.97, "{scores}");
}

#[test]
fn names_that_look_alike_are_one_and_flags_may_be_floats() {
    let folder = tempfile::tempdir().unwrap();
    save(&shape(0, 1.0, 0.0), &folder.path().join("a.png"));
    let rows = "image,category,instance,hard\na.png,Café cup,n° 1,0.0\na.png,Cafe\u{301}\u{a0}cup,n°  1,1.0\n";
    std::fs::write(folder.path().join("labels.csv"), rows).unwrap();
    let turns = Manifest::open(folder.path()).unwrap().turns(None);
    assert_eq!((turns.len(), turns[0].category.as_str()), (1, "Café cup"));
    assert_eq!(turns[0].views.iter().map(|view| view.hard).collect::<Vec<_>>(), [false, true]);
}
