//! Weighing the evidence, and setting the null threshold, on photos that were held out.

use std::collections::BTreeMap;

use nalgebra::{SMatrix, SVector};

use super::scene::{Object, Scenes, Source};
use crate::features::Features;
use crate::model::photo::{CLUES, Calibration, PhotoHead};
use crate::recognise::evidence::Evidence;
use crate::{Progress, Region, Result};

/// The evidence on one held-out photo or box, and the truth.
pub(super) struct Trial {
    pub(super) evidence: Evidence,
    /// None for a photo or box of nothing known.
    pub(super) truth: Option<Object>,
    pub(super) boxed: bool,
    pub(super) set: usize,
}

/// The projectors' own odds, which stand until there are held-out photos to say otherwise.
pub(super) const UNCALIBRATED: Calibration = Calibration { weights: [1.0, -1.0, 0.0, 0.0, 0.0, 0.0], threshold: 0.5 };

/// Fewer trials than this say too little to move anything.
const ENOUGH: usize = 40;

/// What a truncated or occluded object counts for. At full weight, sofas under people make a person pass for one.
const HARD_WEIGHT: f64 = 0.25;

/// What a photo of nothing known counts for. A training set has a smaller share of them than the world.
const UNKNOWN_WEIGHT: f64 = 2.0;

pub(super) fn trials(
    scenes: &Scenes<'_>,
    features: &Features,
    head: &PhotoHead,
    progress: &dyn Progress,
) -> Result<Vec<Trial>> {
    let trials = scenes.each(
        ("Calibrating", progress),
        |_, scene| scene.held_out,
        |scene, picture, objects, _| {
            let (frame, mut trials) = (picture.frame(), Vec::new());
            let set = if let Source::Photo(_, set) = scene.source { set } else { 0 };
            let share =
                |object: &Object| object.region.map_or(1.0, Region::area) / object.region.map_or(1.0, |_| frame.area());
            let known = |object: &&Object| object.category.is_some();
            let main = objects
                .iter()
                .max_by(|a, b| share(a).total_cmp(&share(b)))
                .filter(known)
                .filter(|main| share(main) >= 0.1);
            if main.is_some() || !objects.iter().any(|object| known(&object)) {
                trials.push(Trial { evidence: head.find(features, picture), truth: main.copied(), boxed: false, set });
            }
            for object in objects.iter().filter(|object| share(object) > if known(object) { 0.02 } else { 0.25 }) {
                let evidence = object.region.map(|region| head.examine(features, picture, region));
                trials.extend(evidence.map(|evidence| Trial {
                    evidence,
                    truth: Some(object).filter(known).copied(),
                    boxed: true,
                    set,
                }));
            }
            trials
        },
    )?;
    Ok(trials.into_iter().flat_map(|trials| trials.1).collect())
}

/// The calibrations for a given box and for a found one. They share one threshold.
pub(super) fn calibrate(trials: &[Trial], null_rate: f64) -> [Calibration; 2] {
    let [boxed, located] =
        [true, false].map(|boxed| weights(&trials.iter().filter(|trial| trial.boxed == boxed).collect::<Vec<_>>()));
    let mut unknown = BTreeMap::<usize, Vec<f32>>::new();
    for trial in trials.iter().filter(|trial| !trial.boxed && trial.truth.is_none()) {
        unknown.entry(trial.set).or_default().push(trial.evidence.known(&located));
    }
    // The threshold that the hardest set needs.
    let thresholds = unknown.into_values().filter(|chances| chances.len() >= ENOUGH).map(|mut chances| {
        chances.sort_by(f32::total_cmp);
        chances[((chances.len() - 1) as f64 * null_rate).round() as usize]
    });
    let threshold = thresholds.reduce(f32::max).map_or(UNCALIBRATED.threshold, |threshold| threshold.clamp(0.25, 0.9));
    [boxed, located].map(|weights| Calibration { weights, threshold })
}

/// Multinomial logistic regression by Newton's method, held loosely to the uncalibrated weights.
fn weights(trials: &[&Trial]) -> [f32; CLUES] {
    type Clues = SVector<f64, CLUES>;
    let unknown = trials.iter().filter(|trial| trial.truth.is_none()).count();
    if unknown.min(trials.len() - unknown) < ENOUGH {
        return UNCALIBRATED.weights;
    }
    let widen = |clues: &[f32; CLUES]| Clues::from(clues.map(f64::from));
    let (prior, mut weights) = (widen(&UNCALIBRATED.weights), Clues::zeros());
    for _ in 0..60 {
        let (mut slope, mut curvature) = ((weights - prior) * 0.2, SMatrix::<f64, CLUES, CLUES>::identity() * 0.2);
        for Trial { evidence, truth, .. } in trials {
            let chances = evidence.chances(&weights.cast::<f32>().into());
            let weight = truth.map_or(UNKNOWN_WEIGHT, |truth| if truth.hard { HARD_WEIGHT } else { 1.0 });
            let mut mean = Clues::zeros();
            for (clues, chance) in evidence.clues.iter().map(widen).zip(chances.into_iter().map(f64::from)) {
                mean += clues * chance;
                curvature += clues * clues.transpose() * chance * weight;
            }
            let right = truth.and_then(|truth| truth.category).map(|category| widen(&evidence.clues[category]));
            curvature -= mean * mean.transpose() * weight;
            slope += (mean - right.unwrap_or_else(Clues::zeros)) * weight;
        }
        let step = curvature.cholesky().map_or(Clues::zeros(), |factor| factor.solve(&slope));
        weights -= (step * 0.5).cap_magnitude(0.5);
    }
    weights.cast::<f32>().into()
}

/// How a model fitted without the held-out photos did on them. Hard objects count too.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HeldOut {
    /// Whole photos of a known object: how many were named rightly, and how many there were.
    pub named: (usize, usize),
    /// Those with a measured azimuth: how many were also within 30 degrees.
    pub faced: (usize, usize),
    /// Photos of nothing known: how many were answered null.
    pub rejected: (usize, usize),
}

pub(super) fn score(trials: &[Trial], head: &PhotoHead) -> HeldOut {
    let mut score = HeldOut::default();
    let count = |tally: &mut (usize, usize), right: bool| *tally = (tally.0 + usize::from(right), tally.1 + 1);
    for trial in trials.iter().filter(|trial| !trial.boxed) {
        let answer = trial.evidence.answer(head, &head.located, None);
        let Some(truth) = trial.truth else {
            count(&mut score.rejected, answer.category.is_none());
            continue;
        };
        let named = answer.category.as_ref() == truth.category.map(|category| &head.categories[category].name);
        count(&mut score.named, named);
        if let Some(azimuth) = truth.azimuth.filter(|_| !truth.coarse) {
            count(&mut score.faced, named && answer.azimuth.is_some_and(|found| found.distance(azimuth) <= 30.0));
        }
    }
    score
}
