//! Learning a model from single photos and renders.
//!
//! Everything is fitted twice, side by side: without the held-out photos, to calibrate on them,
//! and with them, to keep.

mod augment;
mod calibrate;
mod crops;
mod locator;
mod projectors;
mod recipe;
mod scene;
mod stored;
mod synthetic;

pub use calibrate::HeldOut;
use calibrate::UNCALIBRATED;
use fastrand::Rng;
pub use recipe::Recipe;
use scene::{Scene, Scenes, Source};

use crate::dataset::Manifest;
use crate::features::{Features, Learned, Reduction};
use crate::kernel::Matrix;
use crate::model::Head;
use crate::model::photo::{Category, Locator, PhotoHead};
use crate::render::Mesh;
use crate::{Error, Model, Progress, Result};

/// What there is to learn from.
#[derive(Clone, Debug, Default)]
pub struct TrainingData {
    /// Labelled photos. Rows of the test split are never used.
    pub manifests: Vec<Manifest>,
    /// Meshes to render, each with its category.
    pub meshes: Vec<(String, Mesh)>,
}

/// Where the learned channels come from, if the recipe has any.
#[derive(Clone, Copy, Debug)]
pub enum NetworkSource<'a> {
    /// The network inside another model.
    Model(&'a Model),
    /// The bytes of a safetensors file, laid out as the recipe's `architecture` says.
    Weights(&'a [u8]),
}

/// A new model, and how well it is likely to do.
#[derive(Clone, Debug)]
pub struct Fitted {
    /// Fitted on all the training rows.
    pub model: Model,
    /// The scores of its twin, on the rows that the twin never saw.
    pub held_out: HeldOut,
}

/// Learns a model. On one machine, the same data and recipe give the same bytes.
pub fn from_photos(
    data: &TrainingData,
    network: NetworkSource<'_>,
    recipe: &Recipe,
    progress: &dyn Progress,
) -> Result<Fitted> {
    let features = features(network, recipe)?;
    let mut scenes = Scenes::gather(data, recipe)?;
    let locators = locators(&mut scenes, &features, recipe, progress)?;
    let cells = crops::cell_projections(&scenes, &features, recipe, progress)?;
    let cut = scenes.each(
        ("Describing objects", progress),
        |_, _| true,
        |scene, picture, objects, random| crops::cut(&features, &cells, recipe.jitter, scene, picture, objects, random),
    )?;

    let (gains, count) = (gains(&features, &cells, recipe)?, scenes.categories.len());
    let sets = with_and_without(&scenes, &cut);
    progress.begin("Fitting projectors", sets.iter().map(|set| projectors::steps(set.len(), recipe.epochs)).sum());
    let fitted = side_by_side(sets, |set| projectors::fit(set, &gains, count, recipe, progress));
    let mut heads =
        fitted.into_iter().zip(locators).map(|(fitted, locator)| head(&scenes, &cells, fitted, locator, recipe));
    let [mut twin, mut kept] = [(); 2].map(|()| heads.next().expect("both were fitted"));

    let trials = calibrate::trials(&scenes, &features, &twin, progress)?;
    [twin.boxed, twin.located] = calibrate::calibrate(&trials, recipe.null_rate);
    (kept.boxed, kept.located) = (twin.boxed.clone(), twin.located.clone());
    let model = Model::new(features, Head::Photo(kept.into()), Default::default())?;
    Ok(Fitted { model, held_out: calibrate::score(&trials, &twin) })
}

fn features(source: NetworkSource<'_>, recipe: &Recipe) -> Result<Features> {
    let lacking = |what: &str| Error::Data(format!("the recipe asks for learned channels, but {what}"));
    let network = || match source {
        NetworkSource::Model(model) => {
            Ok(model.features.learned.as_ref().ok_or_else(|| lacking("the model has no network"))?.network.clone())
        }
        NetworkSource::Weights(bytes) => {
            recipe.architecture.as_ref().ok_or_else(|| lacking("has no architecture"))?.import(bytes)
        }
    };
    let learned = (recipe.network_side > 0)
        .then(|| Ok(Learned { network: network()?, side: recipe.network_side, cells: recipe.network_cells.clone() }));
    let features = Features { margin: recipe.margin, cells: recipe.hog_cells, learned: learned.transpose()? };
    features.shapes().map_err(|fault| Error::Data(format!("in the recipe, {fault}")))?;
    Ok(features)
}

/// The items of the scenes that are not held out, and then those of all.
fn with_and_without<'a, T>(scenes: &Scenes<'_>, items: &'a [(usize, Vec<T>)]) -> [Vec<&'a T>; 2] {
    [false, true].map(|all| {
        items.iter().filter(|(scene, _)| all || !scenes.all[*scene].held_out).flat_map(|scene| &scene.1).collect()
    })
}

fn side_by_side<T: Send, U: Send>([first, second]: [T; 2], work: impl Fn(T) -> U + Sync) -> [U; 2] {
    rayon::join(|| work(first), || work(second)).into()
}

/// The twin's locator and the kept one. On the way, every known object without a box gets one.
fn locators(
    scenes: &mut Scenes<'_>,
    features: &Features,
    recipe: &Recipe,
    progress: &dyn Progress,
) -> Result<[Locator; 2]> {
    let unboxed: Vec<bool> = scenes.all.iter().map(lacks_a_box).collect();
    let Some(Learned { network, .. }) = &features.learned else {
        guess_boxes(scenes, features, None, progress)?;
        let anchors = locator::anchors(scenes, recipe.beam[0], progress)?;
        return Ok([anchors.clone(), anchors]);
    };
    let (count, side) = (scenes.categories.len(), recipe.locator_side);
    let frame = |scenes: &Scenes<'_>, stage, guessed: bool| {
        scenes.each(
            (stage, progress),
            |index, scene| unboxed[index] == guessed && scene.usage.framings > 0,
            |scene, picture, objects, random| {
                (0..scene.usage.framings)
                    .flat_map(|_| locator::ballots(network, side, count, picture, objects, random))
                    .collect::<Vec<_>>()
            },
        )
    };
    let fit = |set: Vec<&locator::Ballot>, epochs| {
        let steps = locator::steps(set.len(), epochs);
        locator::fit(set, count, side, steps, Rng::with_seed(recipe.seed), progress)
    };
    let mut ballots = frame(scenes, "Framing photos", false)?;
    if unboxed.contains(&true) {
        let [boxed, _] = with_and_without(scenes, &ballots);
        progress.begin("Fitting a first locator", locator::steps(boxed.len(), 2));
        let enough = boxed.iter().filter(|ballot| ballot.distances.is_some()).count() > 5000;
        guess_boxes(scenes, features, enough.then(|| fit(boxed, 2)).as_ref(), progress)?;
        ballots.extend(frame(scenes, "Framing photos without boxes", true)?);
    }
    let sets = with_and_without(scenes, &ballots);
    progress
        .begin("Fitting the locator", sets.iter().map(|set| locator::steps(set.len(), recipe.locator_epochs)).sum());
    Ok(side_by_side(sets, |set| fit(set, recipe.locator_epochs)))
}

fn lacks_a_box(scene: &Scene<'_>) -> bool {
    matches!(scene.source, Source::Photo(..))
        && scene.objects.iter().any(|object| object.category.is_some() && object.region.is_none())
}

/// On a plain background the box is round what stands on it. Elsewhere it is the locator's.
fn guess_boxes(
    scenes: &mut Scenes<'_>,
    features: &Features,
    locator: Option<&Locator>,
    progress: &dyn Progress,
) -> Result<()> {
    let guesses = scenes.each(
        ("Finding missing boxes", progress),
        |_, scene| lacks_a_box(scene),
        |_, picture, _, _| {
            let (trimmed, frame) = (locator::trimmed(picture), picture.frame());
            let found = locator
                .filter(|_| trimmed.area() > 0.93 * frame.area())
                .map(|locator| locator.propose(features, picture, false, 1)[0].region);
            found
                .filter(|found| found.area() > 0.15 * frame.area())
                .unwrap_or(trimmed)
                .carried(frame, crate::Region::of_size(1, 1))
        },
    )?;
    for (scene, guess) in guesses {
        scenes.all[scene].guess = Some(guess);
    }
    Ok(())
}

/// How much each of the joined values counts.
fn gains(features: &Features, cells: &[Matrix], recipe: &Recipe) -> Result<Vec<f32>> {
    let maps = features.shapes()?.into_iter().zip(cells).zip(&recipe.map_gains);
    Ok(maps.flat_map(|((shape, cell), &gain)| vec![gain; shape.cells * cell.outputs()]).collect())
}

fn head(
    scenes: &Scenes<'_>,
    cells: &[Matrix],
    fitted: projectors::Projectors,
    locator: Locator,
    recipe: &Recipe,
) -> PhotoHead {
    let category = |(index, name): (usize, &String)| {
        let objects = scenes.all.iter().flat_map(|scene| scene.objects.iter().map(move |object| (scene, object)));
        let own = objects.filter(|(_, object)| object.category == Some(index));
        let rendered = own.clone().any(|(scene, _)| matches!(scene.source, Source::Render(_)));
        Category {
            name: name.clone(),
            has_azimuth: rendered || own.clone().any(|(_, object)| object.azimuth.is_some()),
            has_elevation: rendered || own.clone().any(|(_, object)| object.elevation.is_some()),
        }
    };
    PhotoHead {
        categories: scenes.categories.iter().enumerate().map(category).collect(),
        reduction: Reduction { cells: cells.to_vec(), joined: fitted.joined },
        views: recipe.views,
        bank: fitted.bank,
        sharpness: recipe.sharpness,
        biases: fitted.biases,
        regressor: fitted.regressor,
        locator,
        beam: recipe.beam.clone(),
        boxed: UNCALIBRATED,
        located: UNCALIBRATED,
    }
}
