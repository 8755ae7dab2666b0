//! Scores on single photos. `docs/model-card.md` defines each.

mod html;
mod report;

use std::collections::HashSet;

use rayon::prelude::*;
pub use report::{Report, Scores, Share};

use crate::dataset::{Label, Manifest, Split, read_photo};
use crate::{Error, Hints, Model, Prediction, Progress, Region, Result};

/// Which rows are scored, and how strictly.
#[derive(Clone, Debug)]
pub struct Protocol {
    /// The rows to score.
    pub split: Split,
    /// An azimuth is right within this many degrees.
    pub tolerance: f64,
    /// Photos with any of these categories are left out.
    pub ignore: Vec<String>,
}

impl Default for Protocol {
    fn default() -> Self {
        Self { split: Split::Test, tolerance: 30.0, ignore: Vec::new() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    /// A known object, given its box.
    Boxed,
    /// A photo whose main object is known.
    Whole,
    /// A photo of nothing known.
    Unknown,
}

/// One question put to the model.
#[derive(Clone, Debug)]
struct Case {
    kind: Kind,
    /// The object, or an unknown photo's largest. A known category is spelled as the model spells it.
    truth: Label,
    answer: Prediction,
    /// The answer when also told the category.
    told: Prediction,
}

/// A model's answers to a manifest.
#[derive(Clone, Debug)]
pub struct Evaluation {
    cases: Vec<Case>,
    categories: Vec<String>,
    tolerance: f64,
}

/// Puts every photo of the protocol's split to `model`, on all cores.
pub fn evaluate(
    model: &Model,
    manifest: &Manifest,
    protocol: &Protocol,
    progress: &dyn Progress,
) -> Result<Evaluation> {
    let mut photos = manifest.photos(protocol.split);
    photos.retain(|labels| {
        !labels.iter().any(|label| protocol.ignore.iter().any(|name| name.eq_ignore_ascii_case(&label.category)))
    });
    if photos.is_empty() {
        let split = format!("{:?}", protocol.split).to_lowercase();
        return Err(Error::Data(format!(
            "{}: there are no rows of the {split} split to score",
            manifest.path.display()
        )));
    }
    // Where a category has measured azimuths, only those rows count, so that its scores share their photos.
    let measured = |label: &Label| label.azimuth.is_some() && !label.coarse;
    let with_azimuths: HashSet<&str> =
        photos.iter().flatten().filter(|label| measured(label)).map(|label| label.category.as_str()).collect();
    let counts = |label: &Label| !label.hard && (measured(label) || !with_azimuths.contains(label.category.as_str()));

    progress.begin("Scoring", photos.len());
    let cases = photos.par_iter().map(|labels| {
        let cases = ask(model, labels, counts);
        progress.advance();
        cases
    });
    let cases = cases.collect::<Result<Vec<_>>>()?.concat();
    Ok(Evaluation {
        cases,
        categories: model.categories().into_iter().map(Into::into).collect(),
        tolerance: protocol.tolerance,
    })
}

fn ask(model: &Model, labels: &[&Label], counts: impl Fn(&Label) -> bool) -> Result<Vec<Case>> {
    let picture = read_photo(&labels[0].image)?;
    let known = |label: &Label| model.category_named(&label.category).ok();
    let case = |kind, label: &Label| {
        let (category, region) = (known(label), label.region.filter(|_| kind == Kind::Boxed));
        let answer = model.predict(&picture, Hints { region, ..Hints::default() })?;
        let told = if category.is_none() || answer.category.as_deref() == category {
            answer.clone()
        } else {
            model.predict(&picture, Hints { region, category, ..Hints::default() })?
        };
        let truth = Label { category: category.unwrap_or(&label.category).into(), ..label.clone() };
        Ok(Case { kind, truth, answer, told })
    };
    let scored = |label: &Label| known(label).is_some() && counts(label);
    let area = |label: &Label| label.region.map_or(picture.frame().area(), Region::area);
    let largest =
        labels.iter().fold(labels[0], |largest, label| if area(label) > area(largest) { label } else { largest });
    let whole = if labels.iter().all(|label| known(label).is_none()) {
        Some(Kind::Unknown)
    } else {
        (scored(largest) && area(largest) >= 0.1 * picture.frame().area()).then_some(Kind::Whole)
    };
    let boxed =
        labels.iter().filter(|label| scored(label) && label.region.is_some()).map(|label| case(Kind::Boxed, label));
    boxed.chain(whole.map(|kind| case(kind, largest))).collect()
}

impl Case {
    fn top_ranked(&self) -> &str {
        self.answer.categories.first().map_or("", |best| &best.category)
    }

    /// The signed error of the azimuth, given the category. None where either side has no azimuth.
    fn turn(&self) -> Option<f64> {
        Some(self.truth.azimuth.filter(|_| !self.truth.coarse)?.turn_to(self.told.azimuth?))
    }
}
