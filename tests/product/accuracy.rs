//! Floors under the shipped models' scores. The model card has the figures themselves.

use rayon::prelude::*;
use viewfold::Model;
use viewfold::dataset::{Manifest, Split, decode_photo, encode_jpeg, read_photo};
use viewfold::eval::{Protocol, Report, evaluate};

use crate::{answer, common, same_answer};

fn manifest(set: &str) -> Option<Manifest> {
    Some(Manifest::read(common::data()?.join(set).join("labels.csv")).unwrap())
}

fn report(model: &Model, set: &str, protocol: Protocol) -> Option<Report> {
    Some(evaluate(model, &manifest(set)?, &protocol, &()).unwrap().report())
}

#[track_caller]
fn assert_at_least<const N: usize>(scores: [viewfold::eval::Share; N], floors: [f64; N]) {
    let scores = scores.map(|share| share.percent);
    assert!(
        scores.iter().zip(floors).all(|(score, floor)| *score >= floor),
        "{scores:?} are not all at least {floors:?}"
    );
}

#[test]
fn default_on_everyday_scenes() {
    let Some(Report { boxed, whole, unknown, calibration_error, .. }) =
        report(&Model::default_model(), "pascal", Protocol::default())
    else {
        return;
    };
    assert_eq!((boxed.both.total, whole.both.total), (333, 165));
    assert_at_least([boxed.category, boxed.azimuth, boxed.both], [95.0, 78.0, 75.0]);
    assert_at_least([whole.category, whole.both, unknown], [91.0, 72.0, 90.0]);
    assert!(calibration_error.unwrap() <= 0.05);
}

#[test]
fn lite_on_everyday_scenes() {
    let Some(Report { boxed, whole, .. }) = report(&Model::lite(), "pascal", Protocol::default()) else { return };
    assert_at_least([boxed.category, boxed.azimuth, boxed.both, whole.both_top_ranked], [82.0, 72.0, 63.0, 42.0]);
}

#[test]
fn default_on_products_desks_and_snapshots() {
    let model = Model::default_model();
    let Some(spins) = report(&model, "spins", Protocol::default()) else { return };
    let desks = report(&model, "everyday", Protocol { ignore: vec!["laptop".into()], ..Protocol::default() }).unwrap();
    let snapshots = report(&model, "snapshots", Protocol { tolerance: 40.0, ..Protocol::default() }).unwrap();
    assert_at_least([spins.whole.both, desks.whole.category, desks.unknown], [75.0, 85.0, 85.0]);
    assert!(snapshots.whole.both.right + snapshots.unknown.right >= 15);
}

#[test]
fn the_answer_survives_halving_and_compression() {
    let (Some(pascal), model) = (manifest("pascal"), Model::default_model()) else { return };
    let photos = pascal.photos(Split::Test);
    let kept = photos.par_iter().filter_map(|labels| {
        let photo = read_photo(&labels[0].image).unwrap();
        let area = |label: &&&viewfold::dataset::Label| label.region.unwrap().area();
        let main = labels.iter().max_by(|a, b| area(a).total_cmp(&area(b)))?;
        let scored = model.categories().contains(&main.category.as_str())
            && main.azimuth.is_some()
            && !main.coarse
            && !main.hard;
        (scored && area(&main) >= 0.1 * photo.frame().area()).then(|| {
            let copies = [
                photo.resized(photo.width() / 2, photo.height() / 2),
                decode_photo(&encode_jpeg(&photo, 50).unwrap()).unwrap(),
            ];
            let original = answer(&model, &photo);
            copies.map(|copy| same_answer(&original, &answer(&model, &copy)))
        })
    });
    let kept: Vec<[bool; 2]> = kept.collect();
    let shares = [0, 1].map(|copy| kept.iter().map(|same| same[copy]).collect());
    println!("the same answer at half the size, and at JPEG quality 50: {shares:?}");
    assert_at_least(shares, [90.0, 90.0]);
}
