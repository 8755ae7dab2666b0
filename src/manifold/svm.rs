//! A linear support vector machine with the squared hinge loss, by the dual coordinate descent of
//! Hsieh, Chang, Lin, Keerthi and Sundararajan.

use super::classifier::StyleClassifier;
use super::solved::Owner;
use super::{Dense, dot};
use crate::projector::normalise;

/// The weights that put the rows of `samples` that are `positive` above 1 and the rest under -1.
/// A miss costs `cost`, and the two sides count about equally whatever their sizes.
pub(crate) fn separate(samples: &Dense, positive: &[bool], cost: f32) -> Vec<f32> {
    const EPOCHS: usize = 200;
    const TOLERANCE: f32 = 0.02;
    let (count, ayes) = (positive.len(), positive.iter().filter(|is| **is).count());
    let slack = [count - ayes, ayes].map(|side| side as f32 / (count as f32 * cost));
    let (mut weights, mut duals) = (vec![0.0; samples.columns], vec![0.0f32; count]);
    let (mut order, mut random) = ((0..count).collect::<Vec<_>>(), fastrand::Rng::with_seed(0));
    for _ in 0..EPOCHS {
        random.shuffle(&mut order);
        let mut steepest = 0f32;
        for &at in &order {
            let (sample, slack) = (samples.row(at), slack[usize::from(positive[at])]);
            let sign = if positive[at] { 1.0 } else { -1.0 };
            let slope = sign * dot(&weights, sample) - 1.0 + slack * duals[at];
            if slope < 0.0 || duals[at] > 0.0 {
                let step = (-slope / (dot(sample, sample) + slack)).max(-duals[at]);
                weights.iter_mut().zip(sample).for_each(|(weight, value)| *weight += step * sign * value);
                duals[at] += step;
                steepest = steepest.max(slope.abs());
            }
        }
        if steepest < TOLERANCE {
            break;
        }
    }
    weights
}

impl StyleClassifier {
    /// One machine for each category against the others.
    pub(super) fn svm(styles: &Dense, owners: &[Owner], categories: usize) -> Self {
        let sample = |style: &[f32]| {
            let mut sample = style.to_vec();
            normalise(&mut sample);
            sample.push(1.0);
            sample
        };
        let samples = Dense::from_rows(styles.columns + 1, styles.rows().map(sample));
        let plane = |category| {
            let positive: Vec<bool> = owners.iter().map(|owner| owner.category == category).collect();
            separate(&samples, &positive, 3.0)
        };
        Self::Svm(Dense::from_rows(samples.columns, (0..categories).map(plane)))
    }
}
