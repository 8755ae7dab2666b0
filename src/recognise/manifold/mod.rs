//! Answering with one of the paper's solvers.

#[cfg(feature = "tools")]
mod add;
mod describe;
mod detect;
#[cfg(feature = "tools")]
pub(crate) mod explain;
pub(crate) mod windows;

pub(crate) use describe::descriptor;

use super::ring::Ring;
use crate::features::Features;
use crate::kernel::softmax;
use crate::manifold::Reading;
use crate::model::manifold::ManifoldHead;
use crate::{Hints, Picture, Prediction, Region, Result};

pub(super) fn predict(
    features: &Features,
    head: &ManifoldHead,
    picture: &Picture<'_>,
    hints: Hints<'_>,
) -> Result<Prediction> {
    let region = hints.region.unwrap_or_else(|| head.locate(picture));
    let sides = head.description.sides(features, picture, hints.depth, region)?;
    Ok(head.answer(&head.read(&sides, hints.category), region))
}

impl ManifoldHead {
    /// Where the main object is.
    fn locate(&self, picture: &Picture<'_>) -> Region {
        let detector = self.detector.as_ref().filter(|_| self.locates);
        let found = detector.and_then(|detector| detector.find(picture, 0.0, 1).pop());
        found.map_or(picture.frame(), |(region, _)| region.rounded())
    }

    /// Reads an object's [sides](crate::model::manifold::Description::sides).
    pub(crate) fn read(&self, sides: &[Vec<f32>], category: Option<&str>) -> Reading {
        let given = self.manifold.categories.iter().position(|name| Some(name.as_str()) == category);
        let mirrored = sides.get(1).map(|blocks| self.descriptor(blocks));
        self.manifold.read_with(&self.descriptor(&sides[0]), mirrored.as_deref(), given)
    }

    pub(crate) fn descriptor(&self, blocks: &[f32]) -> Vec<f32> {
        descriptor(self.reduction.as_ref(), blocks)
    }

    pub(crate) fn answer(&self, reading: &Reading, region: Region) -> Prediction {
        let names = &self.manifold.categories;
        let chances = chances(&reading.category_scores, self.sharpness[0]);
        let mut prediction = Prediction::unknown(region, names.iter().map(String::as_str).zip(chances));
        prediction.name(&names[reading.category]);
        prediction.instance.clone_from(&reading.instance);
        prediction.elevation = reading.viewpoint.elevation.map(|degrees| (degrees * 10.0).round() / 10.0 + 0.0);
        if !reading.degenerate {
            let ring = Ring::from_views(&self::chances(&self.azimuth_scores(reading), self.sharpness[1]));
            prediction.face(reading.viewpoint.azimuth, &ring);
        }
        prediction
    }

    /// Each sampled azimuth's score at its best elevation.
    pub(crate) fn azimuth_scores(&self, reading: &Reading) -> Vec<f32> {
        let count = self.manifold.grid.azimuths;
        (0..count).map(|at| reading.view_scores[at..].iter().step_by(count).copied().fold(f32::MIN, f32::max)).collect()
    }
}

pub(crate) fn chances(scores: &[f32], sharpness: f32) -> Vec<f32> {
    let mut chances: Vec<f32> = scores.iter().map(|score| score * sharpness).collect();
    softmax(&mut chances);
    chances
}
