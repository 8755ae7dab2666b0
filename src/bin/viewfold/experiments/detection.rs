//! Average precision on everyday photos, locator by locator.

use std::path::Path;

use viewfold::dataset::{Label, Manifest, Split, read_photo};
use viewfold::eval::Protocol;
use viewfold::eval::detection::{Report, evaluate_with};
use viewfold::fit::manifold::{Recipe, Trainer};
use viewfold::manifold::Solver;
use viewfold::{Depth, Hints, Model, Picture, Prediction, Result};

use super::Text;
use super::clock::mean_ms;
use super::table::{Table, figure, percent};
use crate::bar::Bar;

const THRESHOLD: Option<f64> = Some(0.001);
/// How many windows the default model looks at.
const LOOKS: usize = 8;

/// The paper's detector, learned from the training photos of the categories that `model` knows.
fn learn_windows(manifest: &Manifest, model: &Model) -> Result<Model> {
    let known = |label: &Label| model.category_named(&label.category).is_ok();
    let mut turns = manifest.turns(Some(Split::Train));
    turns.retain(|turn| known(&turn.views[0]) && turn.views.iter().any(|view| view.azimuth.is_some()));
    let mut trainer = Trainer::new(None);
    let empty = manifest.photos(Split::Train).into_iter().filter(|labels| !labels.iter().any(|label| known(label)));
    trainer.clutter = empty.map(|labels| labels[0].image.clone()).collect();
    let mut recipe = Recipe::suited(&turns, Some(Solver::View));
    recipe.learned = false;
    Ok(trainer.fit(&turns, &recipe, &Bar::new())?.model)
}

/// The windows' boxes, each named by `model`.
fn renamed(windows: &Model, model: &Model, picture: &Picture<'_>) -> Result<Vec<Prediction>> {
    let rename = |window: Prediction| {
        let mut prediction = model.predict(picture, Hints { region: Some(window.region), ..Hints::default() })?;
        prediction.confidence *= window.categories.iter().map(|chance| chance.probability).sum::<f64>();
        Ok(prediction)
    };
    let mut found =
        windows.detect(picture, THRESHOLD, None)?.into_iter().take(LOOKS).map(rename).collect::<Result<Vec<_>>>()?;
    found.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
    Ok(found)
}

type Detect<'a> = &'a (dyn Fn(&Picture<'_>) -> Result<Vec<Prediction>> + Sync);

/// A row for each way of finding the default model's categories, and the first one's report.
fn compare(manifest: &Manifest, ways: [(&str, Detect<'_>); 2]) -> Result<(Table, Report)> {
    let timed = manifest.photos(Split::Test).into_iter().take(21).map(|labels| read_photo(&labels[0].image));
    let (timed, model) = (timed.collect::<Result<Vec<_>>>()?, Model::default_model());
    let mut table = Table::new(&["detector", "AP", "with viewpoint", "photo"]);
    let [first, second] = ways.map(|(name, detect)| {
        let find = |picture: &Picture<'_>, _: Option<&Depth>| detect(picture);
        let report = evaluate_with(&model.categories(), manifest, &Protocol::default(), &Bar::new(), find)?;
        let scores = [percent(report.mean.average_precision), percent(report.mean.with_viewpoint)];
        table.row(name, scores.into_iter().chain([figure(mean_ms(&timed, detect)?)]));
        Ok(report)
    });
    second.and(first).map(|report| (table, report))
}

pub fn shipped(data: &Path) -> Text {
    let (default, lite) = (Model::default_model(), Model::lite());
    let ways: [(&str, Detect<'_>); 2] = [
        ("default model, on its cells' votes", &|picture| default.detect(picture, THRESHOLD, None)),
        ("lite model, on its anchors", &|picture| lite.detect(picture, THRESHOLD, None)),
    ];
    let (table, report) = compare(&Manifest::read(data.join("pascal/labels.csv"))?, ways)?;
    let mut categories = Table::new(&["category", "objects", "AP", "with viewpoint"]);
    for (name, scores) in &report.categories {
        categories
            .row(name, [scores.objects.to_string(), percent(scores.average_precision), percent(scores.with_viewpoint)]);
    }
    Ok(format!(
        "The {} test photos of `pascal` (PASCAL VOC, with the angles of PASCAL3D+), and the mean over the {} of the default\n\
         model's categories that they hold. The shipped models were trained as [their card](model-card.md) says.\n\n{}\n\
         The first row by category, as `viewfold eval LABELS.csv --detection` gives it:\n\n{}\n\
         These photos are a sample of VOC's, so the figures cannot be set beside published ones.\n",
        report.photos,
        report.categories.len(),
        table.0,
        categories.0
    ))
}

pub fn windows(data: &Path) -> Text {
    let (manifest, default) = (Manifest::read(data.join("pascal/labels.csv"))?, Model::default_model());
    let windows = learn_windows(&manifest, &default)?;
    let ways: [(&str, Detect<'_>); 2] = [
        ("HOG windows and a HOG manifold", &|picture| windows.detect(picture, THRESHOLD, None)),
        ("default model, on HOG windows", &|picture| renamed(&windows, &default, picture)),
    ];
    Ok(format!(
        "The paper proposes sliding windows but does not try them. Here they are scored on the photos of the last section.\n\
         They and their manifold are learned from the training photos, with each category's objects as one turn. In the\n\
         second row the default model looks at their best {LOOKS}, in place of its own locator's boxes.\n\n{}",
        compare(&manifest, ways)?.0.0
    ))
}
