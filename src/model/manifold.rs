//! The stored form of the paper's solvers.

use serde::{Deserialize, Serialize};

use super::Head;
use crate::error::require;
use crate::features::{Features, hog};
use crate::kernel::{LANES, Matrix};
use crate::manifold::Manifold;
use crate::{Model, Result};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ManifoldHead {
    pub(crate) description: Description,
    /// From the blocks to the descriptor. Without it, they are the descriptor.
    pub(crate) reduction: Option<Matrix>,
    pub(crate) manifold: Manifold,
    /// What turns the scores of the categories, and of the views, into log-odds.
    pub(crate) sharpness: [f32; 2],
    pub(crate) detector: Option<Detector>,
    /// Whether a photo without a box is searched for one. Otherwise the object is its whole frame.
    pub(crate) locates: bool,
}

/// Which blocks describe an object, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Description {
    /// The photo's maps: HOG, and learned channels if the features have them.
    pub(crate) photo: bool,
    /// The HOG of the depth map.
    pub(crate) depth: bool,
    /// The photo's colours on a coarse grid.
    pub(crate) colour: bool,
    /// Whether the mirror image is described too, and the two readings averaged.
    pub(crate) mirror: bool,
}

impl Description {
    /// Cells a side of the colour block.
    pub(crate) const COLOUR_CELLS: usize = 8;

    /// The length of each block.
    pub(crate) fn blocks(self, features: &Features) -> Result<Vec<usize>> {
        let maps: Vec<usize> = features.shapes()?.iter().map(|shape| shape.cells * shape.channels).collect();
        let others = [self.depth.then_some(maps[0]), self.colour.then_some(3 * Self::COLOUR_CELLS.pow(2))];
        Ok(maps.iter().copied().filter(|_| self.photo).chain(others.into_iter().flatten()).collect())
    }
}

/// What tells objects from clutter in the windows of a HOG pyramid.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Detector {
    /// From a cell's HOG to [`LANES`] centred, decorrelated channels.
    pub(crate) channels: Matrix,
    /// The windows' widths over their heights, in rising order.
    pub(crate) aspects: Vec<f64>,
    /// View-specific projectors of windows.
    pub(crate) manifold: Manifold,
    /// The clutter model: the log-odds of an object from a window's coordinates on every view's
    /// projector, their energies and 1.
    pub(crate) clutter: Vec<f32>,
}

impl Detector {
    /// Cells a side of a window.
    pub(crate) const CELLS: usize = 8;
    /// The length of a window's descriptor.
    pub(crate) const LENGTH: usize = Self::CELLS * Self::CELLS * LANES;
    /// No window is more than this many times as wide as it is high, or the other way round.
    pub(crate) const MOST_STRETCH: f64 = 8.0;

    fn check(&self) -> Result<()> {
        self.manifold.check()?;
        let bank = &self.manifold.bank;
        let shaped = |aspect: &f64| (Self::MOST_STRETCH.recip()..=Self::MOST_STRETCH).contains(aspect);
        let fits = (self.channels.inputs(), self.channels.outputs()) == (hog::CHANNELS, LANES)
            && self.manifold.dimensions() == Self::LENGTH
            && self.clutter.len() == bank.vectors().outputs() + bank.len() + 1
            && self.clutter.iter().all(|weight| weight.is_finite())
            && (1..=8).contains(&self.aspects.len())
            && self.aspects.iter().all(shaped);
        require(fits, "the detector's parts do not fit each other")
    }
}

impl ManifoldHead {
    pub(super) fn categories(&self) -> Vec<&str> {
        self.manifold.categories.iter().map(String::as_str).collect()
    }

    pub(super) fn check(&self, features: &Features) -> Result<()> {
        self.manifold.check()?;
        let length: usize = self.description.blocks(features)?.iter().sum();
        let (inputs, outputs) = self.reduction.as_ref().map_or((length, length), |map| (map.inputs(), map.outputs()));
        require(inputs == length && outputs == self.manifold.dimensions(), "the bank does not fit the features")?;
        require(self.sharpness.iter().all(|weight| weight.is_finite()), "a weight is not finite")?;
        self.detector.iter().try_for_each(Detector::check)
    }
}

impl Model {
    /// The object-view manifold, if the model was learned from turns of objects.
    pub fn manifold(&self) -> Option<&Manifold> {
        if let Head::Manifold(head) = &self.head { Some(&head.manifold) } else { None }
    }
}
