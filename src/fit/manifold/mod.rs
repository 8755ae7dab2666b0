//! Fitting the object-view manifold to turns of objects.
//!
//! ```no_run
//! use viewfold::dataset::{Manifest, Split};
//! use viewfold::fit::manifold::{Recipe, Trainer};
//! use viewfold::Model;
//!
//! let turns = Manifest::open("objects")?.turns(Some(Split::Train));
//! let trained = Trainer::new(Some(&Model::default_model())).fit(&turns, &Recipe::suited(&turns, None), &())?;
//! viewfold::dataset::write_whole("objects.vfm", &trained.model.to_bytes())?;
//! # Ok::<(), viewfold::Error>(())
//! ```

mod cache;
mod calibrate;
mod detector;
mod recipe;
mod reduce;

use std::path::PathBuf;

use cache::Describer;
use rayon::prelude::*;
pub use recipe::{Channels, Recipe};

use crate::dataset::{Label, Turn};
use crate::features::{Features, Learned};
use crate::manifold::{Learner, RankAnalysis, Settings, Solver};
use crate::model::Head;
use crate::model::manifold::{Description, ManifoldHead};
use crate::recognise::manifold::descriptor;
use crate::{Error, Model, Prediction, Progress, Result};

/// The sharpness where nothing was held out.
const UNCALIBRATED: f32 = 30.0;

/// Learns models from turns. It remembers up to 1 GB of the photos' descriptors, so that several
/// recipes with the same features describe each photo once.
pub struct Trainer {
    /// Photos with none of the objects in them, for the detector to reject.
    pub clutter: Vec<PathBuf>,
    network: Option<Learned>,
    describer: Option<Describer>,
}

/// A model, and what learning it showed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trained {
    /// The model.
    pub model: Model,
    /// How a trial model did on a part of the data that it had not seen, if there was a trial.
    pub held_out: Option<HeldOut>,
    /// How many rows had no azimuth, and so no place on a manifold.
    pub unplaced: usize,
}

/// Each pair is how many photos were right, of how many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HeldOut {
    /// Whether whole objects were held out, and not views of each.
    pub objects: bool,
    /// The category.
    pub named: (usize, usize),
    /// The azimuth within 22.5 degrees, given the category.
    pub faced: (usize, usize),
}

/// At most `most` of `items`, evenly spread.
fn spaced<T: Clone>(items: &[T], most: usize) -> Vec<T> {
    let count = most.clamp(1, items.len().max(1)).min(items.len());
    (0..count).map(|at| items[at * items.len() / count].clone()).collect()
}

impl Trainer {
    /// Learned channels come from the network of `network`, if it has one. Nothing else of it is used.
    pub fn new(network: Option<&Model>) -> Self {
        Self { clutter: Vec::new(), network: network.and_then(|model| model.features.learned.clone()), describer: None }
    }

    /// Learns a model, object by object. On one machine, the same turns and recipe give the same bytes.
    pub fn fit(&mut self, turns: &[Turn], recipe: &Recipe, progress: &dyn Progress) -> Result<Trained> {
        recipe.check()?;
        let rows = |turns: &[Turn]| turns.iter().map(|turn| turn.views.len()).sum::<usize>();
        let mut placed = turns.to_vec();
        placed.iter_mut().for_each(|turn| turn.views.retain(|view| view.azimuth.is_some()));
        placed.retain(|turn| !turn.views.is_empty());
        if let Some(lost) = turns.iter().find(|turn| !placed.iter().any(|other| other.category == turn.category)) {
            return Err(Error::Data(format!(
                "no row of \"{}\" has an azimuth or an instance, and the solvers learn from turns of objects",
                lost.category
            )));
        }
        if placed.is_empty() {
            return Err(Error::Data("there are no rows of the train split to learn from".into()));
        }
        let describer = Self::describer(&mut self.describer, self.network.as_ref(), recipe)?;
        let mut head = learn(describer, &placed, recipe, progress)?;

        let mut held_out = None;
        let (kept, held, objects) = calibrate::split(&placed);
        if recipe.calibrate && !held.is_empty() {
            let (sharpness, scores) =
                calibrate::fit(describer, &learn(describer, &kept, recipe, progress)?, &held, objects)?;
            (head.sharpness, held_out) = (sharpness, Some(scores));
        }
        if recipe.detector && recipe.channels != Channels::Depth {
            head.detector = Some(detector::fit(&placed, &self.clutter, progress)?);
            head.locates = placed.iter().flat_map(|turn| &turn.views).any(|view| view.region.is_some());
        }
        let model = Model::new(describer.features.clone(), Head::Manifold(Box::new(head)), Default::default())?;
        Ok(Trained { model, held_out, unplaced: rows(turns) - rows(&placed) })
    }

    /// The last model's answer for a labelled object, given its box. It is what [`Model::predict`]
    /// gives, but from the remembered descriptor. Fails for a model with other features.
    pub fn predict(&self, model: &Model, label: &Label) -> Result<Prediction> {
        match (&self.describer, &model.head) {
            (Some(describer), Head::Manifold(head))
                if describer.description == head.description && describer.features == model.features =>
            {
                let seen = describer.see(label)?;
                Ok(head.answer(&head.read(&seen.sides, None), seen.region))
            }
            _ => Err(Error::Input("the model does not have the features of the last one fitted".into())),
        }
    }

    fn describer<'a>(
        slot: &'a mut Option<Describer>,
        network: Option<&Learned>,
        recipe: &Recipe,
    ) -> Result<&'a Describer> {
        let photo = recipe.channels != Channels::Depth;
        let missing = || Error::Input("learned channels need a model with a network".into());
        let learned = (recipe.learned && photo).then(|| network.cloned().ok_or_else(missing)).transpose()?;
        let features = Features { margin: recipe.margin, cells: recipe.cells, learned };
        let (depth, colour) = (recipe.channels != Channels::Rgb, recipe.colour && photo);
        let description = Description { photo, depth, colour, mirror: recipe.mirror };
        slot.take_if(|old| old.features != features || old.description != description);
        Ok(slot.get_or_insert_with(|| Describer::new(features, description)))
    }
}

fn learn(describer: &Describer, turns: &[Turn], recipe: &Recipe, progress: &dyn Progress) -> Result<ManifoldHead> {
    let settings = Settings { elevation_range: recipe::elevation_range(turns), ..recipe.manifold.clone() };
    let (kernel, mut learner) = (settings.kernel()?, Learner::new(settings)?);
    let (description, mut ranks) = (describer.description, RankAnalysis::new(recipe.degeneracy));
    let blocks = description.blocks(&describer.features)?;
    if !recipe.reduce {
        let count = |turn: &Turn| if recipe.manifold.solver == Solver::Nearest { turn.views.len() } else { 1 };
        learner.check_size(
            turns.iter().map(count).sum::<usize>() * (1 + usize::from(recipe.mirror)),
            blocks.iter().sum(),
        )?;
    }
    // The rank is of the HOGs alone, which the threshold is meant for, and which no reduction has shaped.
    let hogs = |all: &[f32]| {
        let end = all.len() - if description.colour { blocks[blocks.len() - 1] } else { 0 };
        let relief = if description.photo && description.depth { &all[end - blocks[0]..end] } else { &[] };
        [&all[..blocks[0]], relief].concat()
    };
    let mut analyse = |turn: &Turn, seen: &[std::sync::Arc<cache::Seen>]| {
        let views: Vec<_> =
            turn.views.iter().zip(seen).map(|(label, seen)| (label.viewpoint(), hogs(&seen.sides[0]))).collect();
        // Too few views cannot show that an object looks the same from all of them.
        let name = turn.instance.as_deref().filter(|_| views.len() >= 4);
        name.map_or(Ok(()), |name| ranks.add(&turn.category, name, &views).map(drop))
    };
    let mut teach = |turn: &Turn, seen: &[std::sync::Arc<cache::Seen>], reduction| {
        // A reduction keeps nothing of what tells one object from another.
        let instance = turn.instance.as_deref().filter(|_| !recipe.reduce);
        (0..seen[0].sides.len()).try_for_each(|side| {
            let views = turn.views.par_iter().zip(seen).map(|(label, seen)| {
                let view = if side == 0 { label.viewpoint() } else { label.viewpoint().mirrored() };
                (view, descriptor(reduction, &seen.sides[side]))
            });
            let name = turn.instance.as_ref().unwrap_or(&turn.category);
            learner
                .add(&turn.category, instance, &views.collect::<Vec<_>>())
                .map_err(|error| Error::Data(format!("{name}: {error}")))
        })
    };

    progress.begin("Describing the objects", turns.len());
    for turn in turns {
        let seen = describer.see_all(&turn.views)?;
        analyse(turn, &seen)?;
        if !recipe.reduce {
            teach(turn, &seen, None)?;
        }
        progress.advance();
    }
    progress.begin("Learning the projectors", turns.len());
    let reduction = recipe.reduce.then(|| reduce::fit(describer, turns, &kernel, &ranks)).transpose()?;
    for turn in turns.iter().filter(|_| recipe.reduce) {
        teach(turn, &describer.see_all(&turn.views)?, reduction.as_ref())?;
        progress.advance();
    }
    let mut manifold = learner.finish()?;
    ranks.mark(&mut manifold);
    Ok(ManifoldHead { description, reduction, manifold, sharpness: [UNCALIBRATED; 2], detector: None, locates: false })
}
