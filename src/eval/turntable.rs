//! Scores on turns of objects. `docs/manifold.md` defines each.

use std::fmt;

use rayon::prelude::*;
use serde::Serialize;

use crate::dataset::{Label, Turn, read_depth, read_photo};
use crate::{Error, Hints, Model, Prediction, Progress, Result};

/// How one photo was answered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    /// Whether the category was right.
    pub category: bool,
    /// Whether the instance was, if the model knows that object.
    pub instance: Option<bool>,
    /// The azimuth's error in degrees, 180 for a null. None if the row has no measured azimuth, or
    /// the model holds that its category has no front.
    pub azimuth: Option<f64>,
    /// The elevation's error in degrees, where both the row and the answer have one.
    pub elevation: Option<f64>,
}

/// Shares are from 0 to 1.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Scores {
    /// How many photos were scored.
    pub photos: usize,
    /// The share whose category was right.
    pub category: f64,
    /// The share whose instance was, among the photos of objects that the model knows.
    pub instance: Option<f64>,
    /// The azimuth's errors, if any photo has one.
    pub azimuth: Option<Errors>,
    /// The elevation's mean error in degrees.
    pub elevation_error: Option<f64>,
}

/// Errors of the azimuth.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Errors {
    /// How many photos they are over.
    pub photos: usize,
    /// In degrees.
    pub mean: f64,
    /// In degrees.
    pub median: f64,
    /// The share within 3 degrees.
    pub within_3: f64,
    /// The share within 5 degrees.
    pub within_5: f64,
    /// The share within 22.5 degrees: our reading of the paper's "16 views".
    pub within_22_5: f64,
    /// The share within 45 degrees: our reading of its "8 views".
    pub within_45: f64,
    /// `100 (1 - mean / 180)`: its RGB-D pose score.
    pub pose: f64,
    /// The same over the photos whose category was right.
    pub pose_if_named: Option<f64>,
}

/// Puts every view of `turns` to `model`, given its box and its depth map, on all cores.
pub fn evaluate(model: &Model, turns: &[Turn], progress: &dyn Progress) -> Result<Scores> {
    progress.begin("Scoring", turns.iter().map(|turn| turn.views.len()).sum());
    Scores::of(&outcomes(model, turns, |label| {
        let (picture, depth) = (read_photo(&label.image)?, label.depth.as_ref().map(read_depth).transpose()?);
        let answer = model.predict(&picture, Hints { region: label.region, category: None, depth: depth.as_ref() });
        progress.advance();
        answer.map_err(|error| Error::Data(format!("{}: {error}", label.image.display())))
    })?)
}

/// Judges what `answer` says, for `model`, of every view of `turns`.
pub fn outcomes(
    model: &Model,
    turns: &[Turn],
    answer: impl Fn(&Label) -> Result<Prediction> + Sync,
) -> Result<Vec<Outcome>> {
    let frontless = model.manifold().map_or(Vec::new(), |manifold| manifold.degenerate_categories());
    let judge = |turn: &Turn, label: &Label| {
        let (answer, name) = (answer(label)?, model.category_named(&label.category).unwrap_or(&label.category));
        let category = answer.category.as_deref() == Some(name);
        let known =
            model.manifold().zip(label.instance.as_ref()).is_some_and(|(manifold, own)| manifold.knows(name, own));
        let truth = label.azimuth.filter(|_| turn.measured && !label.coarse && !frontless.contains(&name));
        Ok(Outcome {
            category,
            instance: known.then_some(category && answer.instance == label.instance),
            azimuth: truth.map(|truth| answer.azimuth.map_or(180.0, |found| truth.distance(found))),
            elevation: label.elevation.zip(answer.elevation).map(|(truth, found)| (truth - found).abs()),
        })
    };
    turns.par_iter().flat_map(|turn| turn.views.par_iter().map(move |label| judge(turn, label))).collect()
}

pub(super) fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, sum) = values.fold((0, 0.0), |(count, sum), value| (count + 1, sum + value));
    (count > 0).then(|| sum / f64::from(count))
}

impl Scores {
    /// Sums up `outcomes`. Fails if there are none.
    pub fn of(outcomes: &[Outcome]) -> Result<Self> {
        let category = mean(outcomes.iter().map(|outcome| outcome.category.into()));
        let mut errors: Vec<f64> = outcomes.iter().filter_map(|outcome| outcome.azimuth).collect();
        errors.sort_by(f64::total_cmp);
        // Azimuths are rounded to a tenth of a degree, and their differences are not exact.
        let within = |limit: f64| errors.partition_point(|error| *error <= limit + 1e-9) as f64 / errors.len() as f64;
        let pose = |mean: f64| 100.0 * (1.0 - mean / 180.0);
        let azimuth = mean(errors.iter().copied()).map(|average| Errors {
            photos: errors.len(),
            mean: average,
            median: (errors[(errors.len() - 1) / 2] + errors[errors.len() / 2]) / 2.0,
            within_3: within(3.0),
            within_5: within(5.0),
            within_22_5: within(22.5),
            within_45: within(45.0),
            pose: pose(average),
            pose_if_named: mean(outcomes.iter().filter(|one| one.category).filter_map(|one| one.azimuth)).map(pose),
        });
        Ok(Self {
            photos: outcomes.len(),
            category: category.ok_or_else(|| Error::Data("there are no rows of that split to score".into()))?,
            instance: mean(outcomes.iter().filter_map(|outcome| outcome.instance.map(f64::from))),
            azimuth,
            elevation_error: mean(outcomes.iter().filter_map(|outcome| outcome.elevation)),
        })
    }
}

impl fmt::Display for Scores {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "category   {:.1}% of {} photos", 100.0 * self.category, self.photos)?;
        if let Some(share) = self.instance {
            writeln!(out, "instance   {:.1}%", 100.0 * share)?;
        }
        if let Some(errors) = &self.azimuth {
            let Errors { photos, mean, median, pose, .. } = errors;
            writeln!(out, "azimuth    mean error {mean:.1}°, median {median:.1}°, over {photos} photos")?;
            let [a, b, c, d] =
                [errors.within_3, errors.within_5, errors.within_22_5, errors.within_45].map(|share| 100.0 * share);
            writeln!(out, "           {a:.1}% within 3°, {b:.1}% within 5°, {c:.1}% within 22.5°, {d:.1}% within 45°")?;
            let named =
                errors.pose_if_named.map_or(String::new(), |pose| format!(", {pose:.1} where the category is right"));
            writeln!(out, "pose score {pose:.1}{named}")?;
        }
        self.elevation_error.iter().try_for_each(|error| writeln!(out, "elevation  mean error {error:.1}°"))
    }
}
