//! The figures in `docs/teaching.md` and `docs/live.md`. `--include-ignored --nocapture` prints them all.

use std::path::Path;

use rayon::prelude::*;
use viewfold::dataset::Split;
use viewfold::teach::Marks;
use viewfold::track::Tracker;
use viewfold::{Hints, Model};

use super::scenes::*;
use crate::common::data;

#[test]
fn a_spin_is_learned_from_every_other_frame() {
    let Some(data) = data() else { return };
    let (backgrounds, mut random) = (backgrounds(&data), fastrand::Rng::with_seed(1));
    let (mut plain, mut moved) = (Vec::new(), Vec::new());
    for (name, frames) in sequences(&data.join("spins"), |_| true) {
        let model = taught(Model::default_model(), &name, frames.iter().step_by(2));
        let first = plain.len();
        for (picture, truth) in frames.iter().skip(1).step_by(2) {
            plain.push(error(&answer(&model, picture), &name, *truth));
            let scene = pasted(picture, &backgrounds[random.usize(..backgrounds.len())], &mut random);
            moved.push(error(&answer(&model, &scene), &name, *truth));
        }
        println!("{name}: {:.0}% plain, {:.0}% pasted", within(&plain[first..], 10.0), within(&moved[first..], 15.0));
    }
    let (near, far) = (within(&plain, 10.0), within(&moved, 15.0));
    println!("spins, {} frames: {near:.1}% within 10°, median {:.1}°", plain.len(), median(&plain));
    println!("spins pasted: {far:.1}% within 15°, median {:.1}°", median(&moved));
    assert!(near >= 95.0 && far >= 85.0);
}

#[test]
fn the_angles_of_an_uneven_spin_are_estimated() {
    let Some(data) = data() else { return };
    let (model, mut random, mut errors) = (Model::default_model(), fastrand::Rng::with_seed(1), Vec::new());
    for (name, frames) in sequences(&data.join("spins"), |_| true) {
        let first = errors.len();
        for _ in 0..3 {
            let kept: Vec<&Frame> = unevenly(frames.len(), &mut random).into_iter().map(|at| &frames[at]).collect();
            let (_, course) = model.learn(&name, &lesson(kept.iter().copied()).0, &Marks::default()).unwrap();
            let estimates = course.azimuths.iter().map(|azimuth| azimuth.turned(frames[0].1.degrees()));
            errors.extend(estimates.zip(kept).skip(1).map(|(estimate, frame)| estimate.distance(frame.1)));
        }
        println!("{name}: median {:.1}°", median(&errors[first..]));
    }
    println!("uneven spins, {} frames: median {:.1}°, mean {:.1}°", errors.len(), median(&errors), mean(&errors));
    assert!(median(&errors) <= 10.0);
}

#[test]
#[ignore = "slow"]
fn a_spin_is_learned_in_clutter() {
    let Some(data) = data() else { return };
    let (backgrounds, spins) = (backgrounds(&data), sequences(&data.join("spins"), |_| true));
    for (camera, panning, least) in [("still", 0.0, 70.0), ("panning", 0.4, 40.0)] {
        let (mut random, mut errors) = (fastrand::Rng::with_seed(1), Vec::new());
        for (name, frames) in &spins {
            let room = &backgrounds[random.usize(..backgrounds.len())];
            let model = taught(Model::default_model(), name, filmed(frames, room, panning).iter().step_by(2));
            for (picture, truth) in frames.iter().skip(1).step_by(2) {
                let scene = pasted(picture, &backgrounds[random.usize(..backgrounds.len())], &mut random);
                errors.push(error(&answer(&model, &scene), name, *truth));
            }
        }
        println!("spins taught in clutter, {camera} camera: {:.1}% within 15°", within(&errors, 15.0));
        assert!(within(&errors, 15.0) >= least);
    }
}

#[test]
fn twenty_objects_are_told_apart_and_from_others() {
    tell_apart(['0', '5'], |degrees, taught| if taught { degrees % 35 == 5 } else { degrees % 125 == 10 });
}

#[test]
#[ignore = "slow"]
fn two_twenties_are_told_apart_from_more_sides() {
    for digits in [['0', '5'], ['1', '6']] {
        tell_apart(digits, |degrees, taught| if taught { degrees % 20 == 10 } else { degrees % 40 == 10 });
    }
}

/// Teaches the objects of coil-100 whose numbers end in `digits`. `scored` picks the test views, by
/// their degrees and whether the object is taught.
fn tell_apart(digits: [char; 2], scored: fn(usize, bool) -> bool) {
    let Some(data) = data() else { return };
    let is_taught = |name: &str| name.ends_with(digits);
    let objects = sequences(&data.join("coil-100"), |label| {
        let taught = is_taught(&label.category);
        (taught && label.is_for(Split::Train)) || scored(label.azimuth.unwrap().degrees() as usize, taught)
    });
    let trains = |frame: &&Frame| frame.1.degrees() % 20.0 == 0.0;
    let (known, others): (Vec<_>, Vec<_>) = objects.iter().partition(|(name, _)| is_taught(name));
    let model =
        known.iter().fold(Model::default_model(), |model, (name, all)| taught(model, name, all.iter().filter(trains)));
    let share = |objects: &[&(String, Vec<Frame>)], right: fn(&str, Option<&str>) -> bool| {
        let views = objects
            .iter()
            .flat_map(|(name, all)| all.iter().filter(|view| !trains(view)).map(move |view| (name, view)));
        let views: Vec<_> = views.collect();
        let named = |(name, view): &&(&String, &Frame)| right(name, answer(&model, &view.0).category.as_deref());
        (100.0 * views.par_iter().filter(named).count() as f64 / views.len() as f64, views.len())
    };
    let named = share(&known, |name, found| found == Some(name));
    let refused = share(&others, |_, found| !found.is_some_and(|name| name.starts_with("obj")));
    println!("coil-100: {:.1}% of {} named, {:.1}% of {} others refused", named.0, named.1, refused.0, refused.1);
    assert!(named.0 >= 98.0 && refused.0 >= 90.0);
}

#[test]
fn a_car_taught_from_tight_crops_is_not_seen_in_everything() {
    let Some(data) = data() else { return };
    let (cars, scenes) = (sequences(&data.join("epfl-cars"), |label| label.is_for(Split::Test)), backgrounds(&data));
    let mistaken = |(name, frames): &(String, Vec<Frame>)| {
        let model = taught(Model::default_model(), name, frames.iter().step_by(frames.len() / 18));
        scenes.iter().step_by(4).filter(|scene| answer(&model, scene).category.as_ref() == Some(name)).count()
    };
    let (count, total) = (cars.par_iter().map(mistaken).sum::<usize>(), cars.len() * scenes.len().div_ceil(4));
    println!("epfl-cars, taught one at a time: {count} of {total} everyday photos were taken for it");
    assert!(count * 20 <= total);
}

#[test]
fn one_photo_is_enough_to_recognise_an_object() {
    let Some(data) = data() else { return };
    let objects = sequences(&data.join("coil-100"), |label| {
        label.category.ends_with('0') && label.azimuth.unwrap().degrees() % 45.0 == 0.0
    });
    let mut model = Model::default_model();
    objects.iter().for_each(|(name, views)| model.add(name, &views[1].0, Hints::default()).unwrap());
    let named = |(name, views): &(String, Vec<Frame>)| {
        let others = views.iter().filter(|view| view.1 != views[1].1);
        others.filter(|view| answer(&model, &view.0).category.as_ref() == Some(name)).count()
    };
    let count: usize = objects.iter().map(named).sum();
    println!("one photo each of {} objects: {count} of {} other views named", objects.len(), 7 * objects.len());
    assert!(count >= 45);
}

#[test]
fn tracking_halves_the_error_on_turning_cars() {
    let Some(data) = data() else { return };
    let [single, tracked] = turning_cars(&data, Some("car"));
    assert!(tracked <= single / 2.0);
}

#[test]
#[ignore = "slow"]
fn tracking_halves_it_without_the_category_too() {
    let Some(data) = data() else { return };
    let [single, tracked] = turning_cars(&data, None);
    assert!(tracked <= single / 2.0);
}

/// The mean error of single frames and of tracking, at 10 frames a second.
fn turning_cars(data: &Path, category: Option<&str>) -> [f64; 2] {
    let model = Model::default_model();
    let errors = |(_, frames): &(String, Vec<Frame>)| {
        let (mut tracker, hints) = (Tracker::new(None, category), Hints { category, ..Hints::default() });
        let both = |(index, (picture, truth)): (usize, &Frame)| {
            let answers = [model.predict(picture, hints), tracker.track(&model, picture, 100.0 * index as f64)];
            answers.map(|answer| error(&answer.unwrap(), "car", *truth))
        };
        frames.iter().enumerate().map(both).collect::<Vec<_>>()
    };
    let cars = sequences(&data.join("epfl-cars"), |label| label.is_for(Split::Test));
    let (single, tracked): (Vec<f64>, Vec<f64>) = cars.par_iter().flat_map(errors).map(<(f64, f64)>::from).unzip();
    for (what, errors) in [("single frames", &single), ("tracked", &tracked)] {
        let (mean, median, wild) = (mean(errors), median(errors), 100.0 - within(errors, 45.0));
        println!("epfl-cars, {} {what}: mean {mean:.1}°, median {median:.1}°, {wild:.1}% over 45°", errors.len());
    }
    [mean(&single), mean(&tracked)]
}
