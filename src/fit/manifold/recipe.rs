//! What to learn from turns of objects, and the choice that suits the data.

use std::collections::HashMap;

use crate::dataset::{Label, Turn};
use crate::manifold::{Classifier, Elevations, Pose, RankAnalysis, Settings, Solver, circles};
use crate::{Error, Result};

/// What an object is described from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Channels {
    /// The photo.
    Rgb,
    /// The depth map.
    Depth,
    /// Both.
    Rgbd,
}

/// Every setting of a model learned from turns.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Recipe {
    /// The mappings, the style space and the solver.
    pub manifold: Settings,
    /// What an object is described from.
    pub channels: Channels,
    /// HOG cells a side.
    pub cells: usize,
    /// The share of the box's size added on each side.
    pub margin: f64,
    /// Whether the network's learned channels join the HOG.
    pub learned: bool,
    /// Whether a coarse grid of colours does.
    pub colour: bool,
    /// Whether mirror images are learned and read too. Azimuth 0 must then be the front.
    pub mirror: bool,
    /// Whether descriptors are first reduced to what tells the categories and their views apart.
    pub reduce: bool,
    /// The threshold of the [`RankAnalysis`].
    pub degeneracy: f64,
    /// Whether a detector is learned.
    pub detector: bool,
    /// Whether part of the data is first held out, to calibrate the probabilities.
    pub calibrate: bool,
}

/// With at least this many objects in the median category, the aim is taken to be new objects.
const MANY: usize = 5;
/// The longest descriptor that the reduction is chosen for.
const MOST_REDUCED: usize = 1200;

/// The most style dimensions chosen for unreduced descriptors, which bounds the size of the bank.
const STYLES: usize = 64;

fn median(mut counts: Vec<usize>) -> usize {
    counts.sort_unstable();
    counts.get(counts.len() / 2).copied().unwrap_or(0)
}

impl Recipe {
    /// The method as the paper has it: HOG of 20 by 20 cells, and nothing added.
    pub fn paper(solver: Solver) -> Self {
        Self {
            manifold: Settings::new(solver),
            channels: Channels::Rgb,
            cells: 20,
            margin: 0.0,
            learned: false,
            colour: false,
            mirror: false,
            reduce: false,
            degeneracy: RankAnalysis::THRESHOLD,
            detector: true,
            calibrate: true,
        }
    }

    /// The settings that suit `turns`, with the given solver or else the one that suits them.
    /// `docs/manifold.md` states the rules.
    pub fn suited(turns: &[Turn], solver: Option<Solver>) -> Self {
        let mut objects = HashMap::<&str, usize>::new();
        for turn in turns {
            *objects.entry(&turn.category).or_default() += if turn.instance.is_some() { 1 } else { turn.views.len() };
        }
        let (categories, typical) = (objects.len(), median(objects.into_values().collect()));
        let aligned = typical >= MANY && turns.iter().all(|turn| turn.measured);
        let solver = solver.unwrap_or(if aligned { Solver::View } else { Solver::Instance });
        let rings: Vec<_> = turns.iter().map(|turn| circles(turn.views.iter().map(Label::viewpoint))).collect();
        let around = median(rings.iter().flatten().map(Vec::len).collect());
        let views = || turns.iter().flat_map(|turn| &turn.views);
        let spherical = median(rings.iter().map(Vec::len).collect()) > 1
            && turns.iter().all(|turn| turn.measured)
            && views().all(|view| view.elevation.is_some());

        let mut recipe = Self {
            cells: 12,
            learned: true,
            colour: true,
            margin: if views().any(|view| view.region.is_some()) { 0.08 } else { 0.0 },
            ..Self::paper(solver)
        };
        let settings = &mut recipe.manifold;
        (settings.centres, settings.width, settings.smoothing) = (around.clamp(3, 24), 0.65, 0.05);
        if solver == Solver::Instance {
            // An object's own views are trusted more than another object's, so its mapping keeps close to them.
            (settings.width, settings.smoothing) = (0.5, 0.01);
        }
        settings.pose = Pose::Synthesis;
        settings.elevations = if spherical { Elevations::Sphere } else { Elevations::Circles };
        settings.dimensions = solver.has_styles().then_some(STYLES);
        if aligned && solver.has_styles() {
            // Narrow Gaussians confuse the front with the rear less, so a circle has as many as fit.
            let most = if spherical { 12 } else { (MOST_REDUCED / categories).clamp(17, 49) - 1 };
            (settings.centres, settings.width) = (around.clamp(3, most), 0.9);
            settings.elevation_range = elevation_range(turns);
            let length = settings.kernel().map_or(usize::MAX, |kernel| categories * (kernel.centres() + 1));
            if length <= MOST_REDUCED {
                (settings.dimensions, settings.supervised, settings.classifier) =
                    (Some(categories), true, Classifier::Subspace);
                (settings.views, settings.bits) = (72, 12);
                (recipe.reduce, recipe.colour, recipe.cells) = (true, false, 20);
            }
            recipe.mirror = true;
        }
        recipe
    }

    /// Without the reduction, and without the tiny style space that only suits reduced descriptors.
    #[must_use]
    pub fn unreduced(mut self) -> Self {
        let Settings { classifier, views, supervised, bits, .. } = Settings::new(self.manifold.solver);
        self.manifold = Settings { classifier, views, supervised, bits, dimensions: Some(STYLES), ..self.manifold };
        Self { reduce: false, cells: 12, ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        let fault = if !(2..=64).contains(&self.cells) {
            "cells is not between 2 and 64"
        } else if !(0.0..=0.25).contains(&self.margin) {
            "margin is not between 0 and 0.25"
        } else if !(0.0..=1.0).contains(&self.degeneracy) {
            "degeneracy is not between 0 and 1"
        } else {
            return self.manifold.kernel().map(drop);
        };
        Err(Error::Input(fault.into()))
    }
}

/// The lowest and highest elevation of any view.
pub(super) fn elevation_range(turns: &[Turn]) -> [f64; 2] {
    let elevations = || turns.iter().flat_map(|turn| &turn.views).filter_map(|view| view.elevation);
    [elevations().reduce(f64::min), elevations().reduce(f64::max)].map(Option::unwrap_or_default)
}
