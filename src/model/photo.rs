//! The stored form of a model learned from single photos.

use serde::{Deserialize, Serialize};

use crate::error::require;
use crate::features::{Features, Reduction};
use crate::kernel::Perceptron;
use crate::projector::Bank;
use crate::{Region, Result};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PhotoHead {
    pub(crate) categories: Vec<Category>,
    pub(crate) reduction: Reduction,
    /// How many directions each category has a projector for.
    pub(crate) views: usize,
    /// Each category's views in turn, then projectors for everything else. It reads the start of
    /// the descriptor, normalised.
    pub(crate) bank: Bank,
    /// A projector's log-odds are `sharpness` times its energy, plus its bias.
    pub(crate) sharpness: f32,
    pub(crate) biases: Vec<f32>,
    /// From the whole descriptor to the [`regressed`] values.
    pub(crate) regressor: Perceptron,
    pub(crate) locator: Locator,
    /// How many boxes are looked at in each round of the search for the main object.
    pub(crate) beam: Vec<usize>,
    /// Weights of the evidence when the box is given, and when it is found.
    pub(crate) boxed: Calibration,
    pub(crate) located: Calibration,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Category {
    pub(crate) name: String,
    /// Whether it was trained with azimuths, and with elevations.
    pub(crate) has_azimuth: bool,
    pub(crate) has_elevation: bool,
}

/// Where each of the regressor's outputs lies.
pub(crate) mod regressed {
    /// Four moves of the box's edges, in units of [`NUDGE_UNIT`] of its size.
    pub(crate) const NUDGES: usize = 0;
    /// The log-odds of the box's overlap with a known object's.
    pub(crate) const OVERLAP: usize = 4;
    /// An elevation for each category, in units of [`ELEVATION_UNIT`] degrees.
    pub(crate) const ELEVATIONS: usize = 5;
    pub(crate) const NUDGE_UNIT: f64 = 0.1;
    pub(crate) const ELEVATION_UNIT: f64 = 15.0;
}

/// What proposes boxes in a whole photo.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Locator {
    /// The same boxes for every photo, in a frame of 1 by 1.
    Anchors(Vec<Region>),
    /// Each cell of the network's first map votes for a category and a box.
    Cells {
        /// The photo is shrunk to about this many pixels squared.
        side: usize,
        voter: Perceptron,
    },
}

/// Where each of a voter's outputs lies.
pub(crate) mod voted {
    /// The logs of the distances to the box's four edges, in cells.
    pub(crate) const DISTANCES: usize = 0;
    /// The log of the expected error of each of those logs.
    pub(crate) const DOUBTS: usize = 4;
    /// A score for each category, then for any other object, then for the background.
    pub(crate) const CLASSES: usize = 8;
    /// How many of a voter's inputs give its cell's place, after the channels.
    pub(crate) const PLACE: usize = 6;
}

/// How many pieces of evidence there are for each category.
pub(crate) const CLUES: usize = 6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Calibration {
    /// From a category's clues to its log-odds against "none of these".
    pub(crate) weights: [f32; CLUES],
    /// The answer is null when the chances of all the categories come to less.
    pub(crate) threshold: f32,
}

impl PhotoHead {
    pub(super) fn check(&self, features: &Features) -> Result<()> {
        let (shapes, count) = (features.shapes()?, self.categories.len());
        let length = self.reduction.joined.outputs();
        require(self.reduction.takes(&shapes), "the reduction does not fit the features")?;
        require(self.bank.dimensions() <= length, "the bank does not fit the reduction")?;
        let projectors = self.bank.len();
        let labelled = (1..=360).contains(&self.views) && count > 0 && projectors > count * self.views;
        require(labelled && self.biases.len() == projectors, "the bank does not fit the categories")?;
        require(self.regressor.maps(length, regressed::ELEVATIONS + count), "the regressor does not fit")?;
        let mut numbers =
            self.biases.iter().chain(&self.boxed.weights).chain(&self.located.weights).chain([&self.sharpness]);
        require(numbers.all(|number| number.is_finite()), "a weight is not finite")?;
        let bounded = (1..=8).contains(&self.beam.len()) && self.beam.iter().all(|width| (1..=256).contains(width));
        require(bounded, "the search does not have 1 to 8 rounds of 1 to 256 boxes")?;
        let locates = match &self.locator {
            Locator::Anchors(anchors) => !anchors.is_empty(),
            Locator::Cells { side, voter } => {
                let channels: usize = shapes[1..].iter().chain(shapes.last()).map(|shape| shape.channels).sum();
                let fits = voter.maps(channels + voted::PLACE, voted::CLASSES + count + 2);
                fits && features.learned.is_some() && (32..=512).contains(side)
            }
        };
        require(locates, "the locator does not fit the features")
    }
}
