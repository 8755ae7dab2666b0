//! From a pair's evidence to the chance of each turn.
//!
//! One perceptron reads every point alone. Its outputs are averaged over the points, with weights
//! that it sets itself, so any number of points will do and a misleading one can be ignored. A
//! second perceptron reads the averages of both ways.

use serde::{Deserialize, Serialize};

use super::evidence::{SUMMARY, Way};
use crate::kernel::{Perceptron, padded, softmax};

/// Averages taken over the points, each with weights of its own.
pub(super) const HEADS: usize = 4;
/// A point's outputs for one average: the log of its weight, then its values.
pub(super) const HEAD: usize = 16;
/// What is known of one way after averaging.
pub(super) const POOLED: usize = HEADS * HEAD + SUMMARY;
/// Turns told apart, [`STEP_DEGREES`] apart and centred on 0. One more output is the log odds that
/// the photos are unrelated.
pub(super) const TURNS: usize = 41;
pub(super) const STEP_DEGREES: f32 = 2.5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Network {
    pub(super) points: Perceptron,
    pub(super) pair: Perceptron,
}

/// What the network makes of a pair.
#[derive(Clone, Debug)]
pub(super) struct Belief {
    /// The chance of each turn.
    pub(super) turns: [f32; TURNS],
    /// The log odds that the photos have too little in common.
    pub(super) unrelated: f32,
}

#[cfg(feature = "train")]
pub(super) fn degrees(index: usize) -> f32 {
    (index as f32 - (TURNS / 2) as f32) * STEP_DEGREES
}

/// Averages the points' `outputs`, and leaves each point's share in place of its log weight. In
/// that place the result has the log of the mean weight.
pub(super) fn pool(outputs: &mut [[f32; HEADS * HEAD]], summary: [f32; SUMMARY]) -> [f32; POOLED] {
    let mut pooled = [0.0; POOLED];
    pooled[HEADS * HEAD..].copy_from_slice(&summary);
    for first in (0..HEADS * HEAD).step_by(HEAD).filter(|_| !outputs.is_empty()).collect::<Vec<_>>() {
        let mut shares: Vec<f32> = outputs.iter().map(|output| output[first]).collect();
        let total = softmax(&mut shares);
        for (output, share) in outputs.iter_mut().zip(shares) {
            pooled[first..first + HEAD].iter_mut().zip(&output[first..]).for_each(|(sum, value)| *sum += share * value);
            output[first] = share;
        }
        pooled[first] = total - (outputs.len() as f32).ln();
    }
    pooled
}

impl Network {
    /// The mean of its scores for the pair as it is, mirrored, swapped, and both.
    pub(super) fn believe(&self, ways: &[Way; 2]) -> Belief {
        let mut belief = Belief { turns: [0.0; TURNS], unrelated: 0.0 };
        for mirrored in [false, true] {
            let [there, back] = ways.each_ref().map(|way| {
                let points = (0..way.points.len()).flat_map(|index| way.point(index, mirrored)).collect();
                pool(self.points.map_rows(points).as_chunks_mut().0, way.summary(mirrored))
            });
            let scores = self.pair.map_rows([there, back, back, there].concat());
            for (swapped, scores) in [false, true].into_iter().zip(scores.chunks(padded(TURNS + 1))) {
                for (index, sum) in belief.turns.iter_mut().enumerate() {
                    *sum += scores[if swapped == mirrored { index } else { TURNS - 1 - index }] / 4.0;
                }
                belief.unrelated += scores[TURNS] / 4.0;
            }
        }
        softmax(&mut belief.turns);
        belief
    }
}

/// The turn with the most probability near it, and the half-width of the interval round it that
/// holds 90%. `chances` are of turns that are [`STEP_DEGREES`] apart and centred on 0.
pub(super) fn read(chances: &[f32]) -> (f32, f32) {
    const REACH_DEGREES: f32 = 7.5;
    let each = || {
        (chances.iter().enumerate())
            .map(|(at, chance)| ((at as f32 - (chances.len() / 2) as f32) * STEP_DEGREES, *chance))
    };
    let near = |centre: f32| {
        each().map(move |(turn, chance)| (turn, chance * (1.0 - ((turn - centre) / REACH_DEGREES).powi(2)).max(0.0)))
    };
    let mass = |centre: f32| near(centre).map(|(_, weight)| weight).sum::<f32>();
    let start = each().map(|(turn, _)| (turn, mass(turn))).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default().0;
    let turn =
        (0..2).fold(start, |centre, _| near(centre).map(|(turn, weight)| turn * weight).sum::<f32>() / mass(centre));
    let within = |reach: f32| {
        let share = |other: f32| ((reach - (other - turn).abs()) / STEP_DEGREES + 0.5).clamp(0.0, 1.0);
        each().map(|(other, chance)| chance * share(other)).sum::<f32>()
    };
    (turn, (1..360).map(|half| half as f32 / 2.0).find(|reach| within(*reach) >= 0.9).unwrap_or(180.0))
}
