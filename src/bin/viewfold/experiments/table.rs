//! Training, scoring and timing one recipe, and laying the results out.

use viewfold::dataset::{Turn, read_depth, read_photo};
use viewfold::eval::turntable::{Errors, Outcome, Scores, outcomes};
use viewfold::fit::manifold::{Recipe, Trainer};
use viewfold::{Hints, Model, Result};

use super::clock::mean_ms;

/// A Markdown table.
pub struct Table(pub String);

impl Table {
    pub fn new(columns: &[&str]) -> Self {
        Self(format!("| {} |\n|{}\n", columns.join(" | "), " --- |".repeat(columns.len())))
    }

    pub fn row(&mut self, name: &str, cells: impl IntoIterator<Item = String>) {
        let line = format!("| {name} | {} |\n", cells.into_iter().collect::<Vec<_>>().join(" | "));
        eprint!("{line}");
        self.0 += &line;
    }
}

pub fn percent(share: impl Into<Option<f64>>) -> String {
    figure(share.into().map(|share| 100.0 * share))
}

pub fn figure(value: impl Into<Option<f64>>) -> String {
    value.into().map_or("-".into(), |value| format!("{value:.1}"))
}

/// The mean and median error, and the shares within 22.5 and 45 degrees.
pub fn errors(scores: &Scores) -> [String; 4] {
    let of = |field: fn(&Errors) -> f64| scores.azimuth.as_ref().map(field);
    [
        figure(of(|own| own.mean)),
        figure(of(|own| own.median)),
        percent(of(|own| own.within_22_5)),
        percent(of(|own| own.within_45)),
    ]
}

pub struct Bench(Trainer);

impl Bench {
    pub fn new() -> Self {
        Self(Trainer::new(Some(&Model::default_model())))
    }

    /// Without the calibration and the detector, which change none of the scores.
    pub fn fit(&mut self, turns: &[Turn], recipe: &Recipe) -> Result<Model> {
        let mut recipe = recipe.clone();
        (recipe.calibrate, recipe.detector) = (false, false);
        Ok(self.0.fit(turns, &recipe, &())?.model)
    }

    pub fn outcomes(&self, model: &Model, turns: &[Turn]) -> Result<Vec<Outcome>> {
        outcomes(model, turns, |label| self.0.predict(model, label))
    }

    /// The scores on `test`, and the times of a photo and of its search.
    pub fn run(&mut self, train: &[Turn], test: &[Turn], recipe: &Recipe) -> Result<(Scores, [String; 2])> {
        const TIMED: usize = 41;
        let model = self.fit(train, recipe)?;
        let labels = test.iter().flat_map(|turn| turn.views.iter().take(TIMED / 3)).take(TIMED);
        let photos = labels.map(|label| {
            Ok((read_photo(&label.image)?, label.depth.as_ref().map(read_depth).transpose()?, label.region))
        });
        let photos = photos.collect::<Result<Vec<_>>>()?;
        let whole = mean_ms(&photos, |(picture, depth, region)| {
            model.predict(picture, Hints { region: *region, category: None, depth: depth.as_ref() })
        })?;
        let search = model.manifold().map_or(Ok(0.0), |manifold| {
            let descriptor = |seed| (0..manifold.dimensions()).map(|at| ((at * seed) as f32).sin()).collect();
            mean_ms(&(1..=TIMED).map(descriptor).collect::<Vec<Vec<f32>>>(), |descriptor| manifold.read(descriptor))
        })?;
        Ok((
            Scores::of(&self.outcomes(&model, test)?)?,
            [whole, search].map(|ms| format!("{ms:.*}", if ms < 0.1 { 3 } else { 2 })),
        ))
    }
}
