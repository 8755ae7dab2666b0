//! Learning the detector: view-specific projectors of windows, and the clutter model in their style space.

use std::path::PathBuf;

use fastrand::Rng;
use rayon::prelude::*;

use super::spaced;
use crate::dataset::{Label, Turn, read_photo};
use crate::features::hog::{CELL, CHANNELS};
use crate::kernel::{Activation, LANES, Matrix};
use crate::manifold::algebra::eigen;
use crate::manifold::{Classifier, Dense, Learner, Settings, Solver, dot, separate};
use crate::model::manifold::Detector;
use crate::recognise::manifold::windows::{cells, window};
use crate::{FeatureMap, Picture, Progress, Region, Result};

/// The most objects, photos of objects, and photos searched for clutter, of each of the two kinds.
const MOST_OBJECTS: usize = 200;
const MOST_PHOTOS: usize = 2400;
const MOST_SEARCHED: usize = 40;
/// Rounds of search: the first takes windows at random, and the others those that fool the model.
const ROUNDS: usize = 3;
const WINDOWS_A_PHOTO: usize = 60;

/// One object's window in one photo.
struct Example {
    aspect: f64,
    exact: FeatureMap,
    /// As far off as the pyramid's nearest window may be.
    loose: FeatureMap,
}

fn example(label: &Label, seed: usize) -> Result<Example> {
    let (picture, mut random) = (read_photo(&label.image)?, Rng::with_seed(seed as u64));
    let region = label.region.unwrap_or(picture.frame());
    let moved = region.nudged([(); 4].map(|()| (random.f64() - 0.5) * 0.16)).unwrap_or(region);
    let [exact, loose] = [region, moved].map(|area| cells(&picture, area, Detector::CELLS, Detector::CELLS));
    Ok(Example { aspect: region.width() / region.height(), exact, loose })
}

/// The views that show the object whole and unblurred, if there are enough. From the others the
/// detector would learn that any blur is an object.
fn clearest(views: &[Label]) -> Vec<Label> {
    let least = ((Detector::CELLS * CELL) as f64).powi(2);
    let is_clear = |label: &&Label| !label.hard && label.region.is_none_or(|region| region.area() >= least);
    let clear: Vec<Label> = views.iter().filter(is_clear).cloned().collect();
    if clear.len() >= 4 { clear } else { views.to_vec() }
}

/// Clutter is any window of the `clutter` photos, and any window of a training photo that is well off its objects.
pub(super) fn fit(turns: &[Turn], clutter: &[PathBuf], progress: &dyn Progress) -> Result<Detector> {
    let sample = spaced(turns, MOST_OBJECTS);
    let mut objects = Vec::new();
    progress.begin("Learning the detector", sample.len() + ROUNDS);
    for turn in &sample {
        let labels = spaced(&clearest(&turn.views), MOST_PHOTOS / sample.len());
        let examples =
            labels.par_iter().enumerate().map(|(at, label)| example(label, objects.len() * MOST_PHOTOS + at));
        let examples = examples.collect::<Result<Vec<_>>>()?;
        objects.push((labels, examples));
        progress.advance();
    }
    let examples = || objects.iter().flat_map(|object| &object.1);
    let channels = decorrelation(Dense::from_rows(CHANNELS, examples().flat_map(|example| example.exact.cells())))?;
    let describe = |map: &FeatureMap| window(&map.mapped(&channels, Activation::Linear), 0, 0);

    let mut settings = Settings::new(Solver::View);
    (settings.centres, settings.views, settings.dimensions, settings.smoothing) = (8, 12, Some(24), 0.05);
    settings.classifier = Classifier::Knn;
    let mut learner = Learner::new(settings)?;
    for (labels, examples) in &objects {
        let views = labels.iter().zip(examples).map(|(label, example)| (label.viewpoint(), describe(&example.exact)));
        learner.add("object", None, &views.collect::<Vec<_>>())?;
    }
    let windows: Vec<f32> = examples().flat_map(|example| describe(&example.loose)).collect();
    let aspects = aspects(examples().map(|example| example.aspect).collect());
    let mut detector = Detector { channels, aspects, manifold: learner.finish()?, clutter: Vec::new() };

    let labels: Vec<&Label> = turns.iter().flat_map(|turn| &turn.views).collect();
    let mut photos: Vec<&PathBuf> =
        spaced(&labels, MOST_SEARCHED * ROUNDS).into_iter().map(|label| &label.image).collect();
    photos.extend(spaced(&clutter.iter().collect::<Vec<_>>(), MOST_SEARCHED * ROUNDS));
    let mut clues = detector.clues(&windows);
    let positives = clues.len();
    // A blank window is no object, whatever the photos hold.
    let blank = Picture::from_fn(1, 1, |_, _| [0; 3]);
    let blank =
        cells(&blank, blank.frame(), Detector::CELLS, Detector::CELLS).mapped(&detector.channels, Activation::Linear);
    clues.extend(detector.clues(&window(&blank, 0, 0).repeat(WINDOWS_A_PHOTO)));
    for round in 0..ROUNDS {
        let share: Vec<_> =
            photos.iter().enumerate().filter(|(at, _)| photos.len() < MOST_SEARCHED || at % ROUNDS == round).collect();
        let mined = share.into_par_iter().map(|(seed, path)| {
            let picture = read_photo(path)?;
            let here = labels.iter().filter(|label| label.image == **path);
            let objects: Vec<Region> = here.map(|label| label.region.unwrap_or(picture.frame())).collect();
            Ok(mine(&detector, &picture, &objects, seed))
        });
        clues.extend(mined.collect::<Result<Vec<_>>>()?.into_iter().flatten());
        detector.clutter = weigh(&clues, positives);
        progress.advance();
    }
    Ok(detector)
}

/// The clues of a photo's clutter windows that look most like objects or, before there is a model, of any.
fn mine(detector: &Detector, picture: &Picture<'_>, objects: &[Region], seed: usize) -> Vec<Vec<f32>> {
    let (mut windows, mut random) = (Vec::new(), Rng::with_seed(seed as u64));
    detector.scan(picture, &mut |region, clues| {
        if objects.iter().all(|object| object.overlap(region) < 0.3) {
            windows.push((dot(clues, &detector.clutter) + 1e-3 * random.f32(), clues.to_vec()));
        }
    });
    windows.sort_by(|a, b| b.0.total_cmp(&a.0));
    windows.into_iter().take(WINDOWS_A_PHOTO).map(|window| window.1).collect()
}

/// The clutter model, from `clues` of which the first `positives` are of objects.
fn weigh(clues: &[Vec<f32>], positives: usize) -> Vec<f32> {
    /// The SVM's margin stands for these log-odds.
    const MARGIN: f32 = 3.0;
    let mut samples = Dense::from_rows(clues[0].len(), clues);
    let (means, last) = (samples.centre(), samples.columns - 1);
    let deviation =
        |at: usize| (samples.rows().map(|row| row[at] * row[at]).sum::<f32>() / clues.len() as f32).sqrt().max(1e-6);
    let deviations: Vec<f32> = (0..last).map(deviation).collect();
    let standard = |row: usize, at: usize| if at == last { 3.0 } else { samples.row(row)[at] / deviations[at] };
    let positive: Vec<bool> = (0..clues.len()).map(|at| at < positives).collect();
    let plane = separate(&Dense::from_fn(clues.len(), last + 1, standard), &positive, 0.001);
    let mut weights: Vec<f32> =
        plane.iter().zip(&deviations).map(|(weight, deviation)| MARGIN * weight / deviation).collect();
    weights.push(MARGIN * 3.0 * plane[last] - dot(&weights, &means));
    weights
}

/// Centres a cell's channels, and half whitens their first principal components.
fn decorrelation(mut cells: Dense) -> Result<Matrix> {
    let mean = cells.centre();
    let (variances, axes) = eigen(&cells.transposed().gram::<f64>())?;
    let gain = |at: usize| (variances[at].max(0.0) / variances[0].max(1e-12) + 1e-3).powf(-0.25);
    let weights = Dense::from_fn(LANES, CHANNELS, |at, channel| (axes[(channel, at)] * gain(at)) as f32);
    let biases: Vec<f32> = weights.apply(&mean).iter().map(|shift| -shift).collect();
    Ok(Matrix::quantise(&weights.values, &biases, 12))
}

/// Up to four window shapes that span the objects', each at least a third wider than the last.
fn aspects(mut seen: Vec<f64>) -> Vec<f64> {
    seen.sort_by(f64::total_cmp);
    let at =
        |share: usize| seen[seen.len() * share / 100].clamp(Detector::MOST_STRETCH.recip(), Detector::MOST_STRETCH);
    let (low, high) = (at(10), at(90));
    let steps = (((high / low).ln() / (4f64 / 3.0).ln()) as usize).min(3);
    if steps == 0 {
        vec![at(50)]
    } else {
        (0..=steps).map(|step| (low * (high / low).powf(step as f64 / steps as f64)).min(high)).collect()
    }
}
