//! From a box in a picture to maps of channels, and from those to a short descriptor.

pub(crate) mod hog;
pub(crate) mod learned;
mod map;
mod reduction;

pub use hog::hog;
use learned::Network;
pub use map::FeatureMap;
pub(crate) use reduction::Reduction;
use serde::{Deserialize, Serialize};

use crate::error::require;
use crate::{Picture, Region, Result};

/// How a model looks at an object: the box is grown, stretched square, and turned into maps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Features {
    /// The share of the box's size added on each side.
    pub(crate) margin: f64,
    /// HOG cells a side. The patch has one more all round, which only normalises them.
    pub(crate) cells: usize,
    pub(crate) learned: Option<Learned>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Learned {
    pub(crate) network: Network,
    /// The side of the network's input, in pixels.
    pub(crate) side: usize,
    /// The cells a side that each stage's map is pooled to.
    pub(crate) cells: Vec<usize>,
}

/// The size of one of an object's maps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub(crate) cells: usize,
    pub(crate) channels: usize,
}

impl Features {
    /// The shape of each of [`Self::maps`]. Fails if the settings make no sense.
    pub(crate) fn shapes(&self) -> Result<Vec<Shape>> {
        require((0.0..=0.25).contains(&self.margin), "the margin is not between 0 and 0.25")?;
        require((1..=64).contains(&self.cells), "HOG does not have 1 to 64 cells a side")?;
        let mut shapes = vec![Shape { cells: self.cells.pow(2), channels: hog::CHANNELS }];
        if let Some(Learned { network, side, cells }) = &self.learned {
            let channels = network.channels()?;
            require((32..=512).contains(side), "the network's input is not 32 to 512 pixels a side")?;
            let pooled = cells.len() == channels.len() && cells.iter().all(|cells| (1..=32).contains(cells));
            require(pooled, "the network's stages are not each pooled to 1 to 32 cells a side")?;
            shapes.extend(cells.iter().zip(channels).map(|(cells, channels)| Shape { cells: cells.pow(2), channels }));
        }
        Ok(shapes)
    }

    fn hog_side(&self) -> usize {
        (self.cells + 2) * hog::CELL
    }

    /// The square of pixels that stands for the object in `region`.
    pub(crate) fn patch(&self, picture: &Picture<'_>, region: Region) -> Picture<'static> {
        let side = self.learned.as_ref().map_or(0, |learned| learned.side).max(self.hog_side());
        picture.resample(region.grown(self.margin), side, side)
    }

    /// The HOG of a [patch](Self::patch).
    pub(crate) fn hog(&self, patch: &Picture<'_>) -> FeatureMap {
        at_side(patch, self.hog_side(), hog)
    }

    /// The area of the picture that the HOG cells of the object in `region` cover.
    pub(crate) fn hog_area(&self, region: Region) -> Region {
        region.grown(self.margin).grown(-1.0 / (self.cells + 2) as f64)
    }

    /// The HOG of a [patch](Self::patch), then the pooled map of each stage of the network.
    pub(crate) fn maps(&self, patch: &Picture<'_>) -> Vec<FeatureMap> {
        let mut maps = vec![self.hog(patch)];
        if let Some(Learned { network, side, cells }) = &self.learned {
            let stages = at_side(patch, *side, |patch| network.run(patch));
            maps.extend(stages.iter().zip(cells).map(|(map, &cells)| map.pooled(cells, cells)));
        }
        maps
    }
}

fn at_side<T>(patch: &Picture<'_>, side: usize, extract: impl Fn(&Picture<'_>) -> T) -> T {
    if patch.width() == side { extract(patch) } else { extract(&patch.resized(side, side)) }
}
