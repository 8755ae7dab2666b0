//! Several looks at one object, pooled and weighed into an answer.

use super::locate::Proposal;
use super::look::Look;
use super::ring::Ring;
use crate::kernel::softmax;
use crate::model::photo::{CLUES, Calibration, PhotoHead};
use crate::{Prediction, Region};

/// All that is known of one object.
#[derive(Clone, Debug)]
pub(crate) struct Evidence {
    pub(crate) region: Region,
    /// The looks' mean log-odds of each projector, and mean elevation for each category.
    pub(crate) scores: Vec<f32>,
    pub(crate) elevations: Vec<f32>,
    /// For each category.
    pub(crate) clues: Vec<[f32; CLUES]>,
}

impl Evidence {
    /// Pools `looks` at the object in `region`, each by how well its box fits that one.
    pub(crate) fn pool(head: &PhotoHead, region: Region, looks: &[Look], proposal: Option<&Proposal>) -> Self {
        let weights: Vec<f32> = looks.iter().map(|look| (look.region.overlap(region) as f32).powi(3) + 1e-6).collect();
        let total: f32 = weights.iter().sum();
        let mean = |value: &dyn Fn(&Look) -> f32| {
            looks.iter().zip(&weights).map(|(look, weight)| weight * value(look)).sum::<f32>() / total
        };
        let scores: Vec<f32> = (0..head.bank.len()).map(|at| mean(&|look| look.scores[at])).collect();
        let (count, seen) = (head.categories.len(), head.chances(&scores));
        let overlap = mean(&|look| look.overlap);

        let log = |chance: f32| (chance + 1e-5).ln();
        let voted = proposal.filter(|proposal| !proposal.chances.is_empty());
        let clues = (0..count).map(|category| {
            let (vote, support) = voted.map_or((0.0, 0.0), |voted| (log(voted.chances[category]), log(voted.support)));
            [log(seen[category]), log(seen[count]), overlap, vote, support, 1.0]
        });
        let elevations = (0..count).map(|at| mean(&|look| look.elevations[at])).collect();
        Self { region, clues: clues.collect(), scores, elevations }
    }

    /// The chance of each category and then of none of them, under a calibration's `weights`.
    pub(crate) fn chances(&self, weights: &[f32; CLUES]) -> Vec<f32> {
        let odds = |clues: &[f32; CLUES]| clues.iter().zip(weights).map(|(clue, weight)| clue * weight).sum();
        let mut chances: Vec<f32> = self.clues.iter().map(odds).chain([0.0]).collect();
        softmax(&mut chances);
        chances
    }

    /// The chance that it is of any of the categories. Doubt between two of them is no reason to answer null.
    pub(crate) fn known(&self, weights: &[f32; CLUES]) -> f32 {
        1.0 - self.chances(weights)[self.clues.len()]
    }

    /// The distribution of the azimuth, were the object of this category.
    pub(crate) fn ring(&self, head: &PhotoHead, category: usize) -> Ring {
        let mut views = self.scores[category * head.views..][..head.views].to_vec();
        softmax(&mut views);
        Ring::from_views(&views)
    }

    /// The answer: of the `given` category if there is one, or else of the likeliest if it seems known.
    pub(crate) fn answer(&self, head: &PhotoHead, calibration: &Calibration, given: Option<&str>) -> Prediction {
        let names = || head.categories.iter().map(|category| category.name.as_str());
        let mut prediction = Prediction::unknown(self.region, names().zip(self.chances(&calibration.weights)));
        let likely = self.known(&calibration.weights) >= calibration.threshold;
        let name = given.or(likely.then_some(&prediction.categories[0].category));
        if let Some(index) = names().position(|known| Some(known) == name) {
            let category = &head.categories[index];
            prediction.name(&category.name);
            if category.has_azimuth {
                let ring = self.ring(head, index);
                prediction.face(ring.peak(), &ring);
            }
            let elevation = f64::from(self.elevations[index]).clamp(-90.0, 90.0);
            prediction.elevation = category.has_elevation.then_some((elevation * 10.0).round() / 10.0 + 0.0);
        }
        prediction
    }
}
