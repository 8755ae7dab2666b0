//! Turning scores into probabilities, on a part of the data that is held out.

use std::collections::HashMap;

use rayon::prelude::*;

use super::cache::Describer;
use super::{HeldOut, spaced};
use crate::Result;
use crate::dataset::Turn;
use crate::manifold::best;
use crate::model::manifold::ManifoldHead;
use crate::recognise::manifold::chances;

/// The trial uses at most this many objects, and this many views of one, so that its cost is bounded.
const MOST_OBJECTS: usize = 120;
const MOST_VIEWS: usize = 400;

/// What to learn from and what to try on, and whether that is whole objects. It is every third
/// object where most categories have three, and else every fifth view.
pub(super) fn split(turns: &[Turn]) -> (Vec<Turn>, Vec<Turn>, bool) {
    let mut sample = turns.to_vec();
    sample.sort_by(|a, b| a.category.cmp(&b.category));
    sample.truncate(MOST_OBJECTS);
    sample.iter_mut().for_each(|turn| turn.views = spaced(&turn.views, MOST_VIEWS));
    let mut counts = HashMap::<String, usize>::new();
    let (held, kept): (Vec<Turn>, Vec<Turn>) = sample.iter().cloned().partition(|turn| {
        let count = counts.entry(turn.category.clone()).or_default();
        *count += 1;
        count.is_multiple_of(3)
    });
    if counts.values().filter(|count| **count >= 3).count() * 2 > counts.len() && turns.iter().all(|turn| turn.measured)
    {
        return (kept, held, true);
    }
    let part = |held: bool| {
        let views = |turn: &Turn| {
            turn.views.iter().zip(1..).filter(|(_, at)| (at % 5 == 0) == held).map(|view| view.0.clone()).collect()
        };
        sample
            .iter()
            .map(|turn| Turn { views: views(turn), ..turn.clone() })
            .filter(|turn| !turn.views.is_empty())
            .collect()
    };
    (part(false), part(true), false)
}

/// The sharpness of the categories and of the views that fits `held` best, and how `head` did there.
pub(super) fn fit(
    describer: &Describer,
    head: &ManifoldHead,
    held: &[Turn],
    objects: bool,
) -> Result<([f32; 2], HeldOut)> {
    let labels: Vec<_> = held.iter().flat_map(|turn| turn.views.iter().cloned()).collect();
    let labels = spaced(&labels, 1000);
    let readings = labels.par_iter().map(|label| Ok(head.read(&describer.see(label)?.sides, Some(&label.category))));
    let (mut named, mut faced, mut near) = (Vec::new(), Vec::new(), 0);
    for (label, reading) in labels.iter().zip(readings.collect::<Result<Vec<_>>>()?) {
        if !reading.degenerate {
            let (truth, scores) = (label.viewpoint().azimuth, head.azimuth_scores(&reading));
            let step = (truth.degrees() / 360.0 * scores.len() as f64).round() as usize % scores.len();
            near += usize::from(truth.distance(reading.viewpoint.azimuth) <= 22.5);
            faced.push((scores, step));
        }
        named.push((reading.category_scores, reading.category));
    }
    let right = named.iter().filter(|(scores, truth)| best(scores) == *truth).count();
    let held_out = HeldOut { objects, named: (right, named.len()), faced: (near, faced.len()) };
    Ok(([sharpness(&named), sharpness(&faced)], held_out))
}

/// The likeliest sharpness, from cases of scores and the right one's index.
fn sharpness(cases: &[(Vec<f32>, usize)]) -> f32 {
    /// A gross miss counts as if it had this chance, so that a few do not blur every other answer.
    const FLOOR: f32 = 1e-3;
    // As in Platt's scaling, no sample is large enough to show that the runner-up never wins.
    let doubt = 1.0 / (cases.len() + 2) as f32;
    let likelihood = |sharpness: f32| {
        let one = |(scores, truth): &(Vec<f32>, usize)| {
            let right = chances(scores, sharpness)[*truth];
            (1.0 - doubt) * (right + FLOOR / scores.len() as f32).ln() + doubt * (1.0 - right + 1e-6).ln()
        };
        cases.iter().map(one).sum::<f32>()
    };
    let candidates: Vec<f32> = (0..60).map(|step| 0.5 * 1.2f32.powi(step)).collect();
    let likelihoods: Vec<f32> = candidates.par_iter().map(|candidate| likelihood(*candidate)).collect();
    if cases.is_empty() { super::UNCALIBRATED } else { candidates[best(&likelihoods)] }
}
