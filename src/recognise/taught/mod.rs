//! Answering with users' own objects beside the model's categories.

pub(crate) mod cells;
mod compare;
pub(crate) mod gist;
pub(crate) mod search;

use search::{Sighting, centred};

use super::ring::{Ring, STEPS};
use crate::model::taught::{Taught, TaughtObject};
use crate::{Azimuth, Hints, Model, Picture, Prediction, Region, Result};

/// The rise in score that makes a match e times likelier.
const SOFTNESS: f32 = 0.03;

pub(super) fn predict(model: &Model, picture: &Picture<'_>, hints: Hints<'_>) -> Result<Prediction> {
    let by_head = model.predict_by_head(picture, Hints { category: model.in_head(hints.category), ..hints })?;
    let wanted = |object: &TaughtObject| hints.category.is_none_or(|name| name == object.name());
    let mut sightings = Vec::new();
    if model.taught.objects.iter().any(wanted) {
        sightings = model.taught.find(picture, hints.region, wanted);
        model.taught.vet(&model.features, picture, &mut sightings);
    }
    if model.taught.glanced().next().is_some() && sightings.first().is_none_or(|best| best.margin() < 0.0) {
        let gist = gist::at(&model.features, picture, by_head.region);
        model.taught.recall(&gist, by_head.region, wanted, &mut sightings);
    }
    let likely = sightings.first().is_some_and(|best| best.margin() >= 0.0);
    let prediction = model.answer_with_taught(by_head, &sightings, likely, hints.category, picture.frame());
    Ok(Prediction { region: hints.region.unwrap_or(prediction.region), ..prediction })
}

impl Model {
    /// `category`, unless only taught objects have that name.
    pub(crate) fn in_head<'a>(&self, category: Option<&'a str>) -> Option<&'a str> {
        category.filter(|name| self.head.categories().contains(name))
    }

    /// The first of `sightings` if it is `likely`, or if only it can be the `given` category, and
    /// otherwise the head's answer. Either way, every category is ranked.
    pub(crate) fn answer_with_taught(
        &self,
        by_head: Prediction,
        sightings: &[Sighting],
        likely: bool,
        given: Option<&str>,
        frame: Region,
    ) -> Prediction {
        if self.taught.objects.is_empty() {
            return by_head;
        }
        let mut prediction = self.taught.rank(&by_head, sightings);
        let only_taught = given != self.in_head(given);
        if let Some(best) = sightings.first().filter(|_| likely || only_taught) {
            self.taught.identify(&mut prediction, best, frame);
        } else if let Some(name) = given.or(by_head.category.as_deref()).map(String::from) {
            if !only_taught {
                prediction = Prediction { categories: prediction.categories, ..by_head };
            }
            prediction.name(&name);
        }
        prediction
    }
}

impl Taught {
    /// "None of these", with the taught categories ranked among the head's. What is likely a taught
    /// object is that much less likely anything else.
    pub(crate) fn rank(&self, by_head: &Prediction, sightings: &[Sighting]) -> Prediction {
        let mut odds = vec![0.0f32; self.objects.len()];
        let allowance = sightings.first().map_or(0.0, |best| best.allowance);
        for sighting in sightings {
            odds[sighting.object] = odds[sighting.object].max(((sighting.score + allowance).min(1.0) / SOFTNESS).exp());
        }
        let total = 1.0 + odds.iter().sum::<f32>();
        let mut chances: Vec<(&str, f32)> = by_head
            .categories
            .iter()
            .map(|known| (known.category.as_str(), known.probability as f32 / total))
            .collect();
        for (object, odds) in self.objects.iter().zip(odds) {
            match chances.iter_mut().find(|(name, _)| *name == object.name()) {
                Some((_, chance)) => *chance += odds / total,
                None => chances.push((object.name(), odds / total)),
            }
        }
        Prediction::unknown(by_head.region, chances)
    }

    /// Makes the sighted object the answer, in a picture that fills `frame`.
    pub(crate) fn identify(&self, prediction: &mut Prediction, sighting: &Sighting, frame: Region) {
        let object = &self.objects[sighting.object];
        prediction.name(object.name());
        prediction.instance = Some(self.instance(sighting.object));
        prediction.region = object.region(sighting).intersection(frame).unwrap_or(frame).rounded();
        if object.has_azimuth {
            prediction.face(object.azimuth(&sighting.scores), &object.ring(&sighting.scores));
        }
    }
}

fn best(scores: &[f32]) -> usize {
    (0..scores.len()).max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or(0)
}

impl TaughtObject {
    /// The box round the object itself, which is smaller than the window.
    pub(crate) fn region(&self, Sighting { window, scores, .. }: &Sighting) -> Region {
        self.region_in(*window, scores)
    }

    /// As [`Self::region`], for any `window` and the poses' `scores` there.
    pub(crate) fn region_in(&self, window: Region, scores: &[f32]) -> Region {
        let [width, height] = self.poses[best(scores)].extent.map(f64::from);
        centred(window, width * window.width(), height * window.height())
    }

    /// The best pose's azimuth, moved towards whichever neighbour matches better.
    fn azimuth(&self, scores: &[f32]) -> Azimuth {
        let (at, count) = (best(scores), scores.len());
        let (before, after) = ((at + count - 1) % count, (at + 1) % count);
        let step = self.poses[before].azimuth.turn_to(self.poses[after].azimuth) / 2.0;
        let adjacent = (step - 360.0 / STEPS as f64).abs() < 1.0;
        let (offset, _) = compare::summit([scores[before], scores[at], scores[after]]);
        self.poses[at].azimuth.turned(if adjacent { offset * step } else { 0.0 })
    }

    /// The distribution of the azimuth. A view that was never shown has no chance.
    pub(crate) fn ring(&self, scores: &[f32]) -> Ring {
        let (top, mut views) = (scores[best(scores)], [0.0; STEPS]);
        for (pose, score) in self.poses.iter().zip(scores) {
            let step = (pose.azimuth.degrees() / 360.0 * STEPS as f64).round() as usize % STEPS;
            views[step] += ((score - top) / SOFTNESS).exp();
        }
        Ring::from_views(&views)
    }
}
