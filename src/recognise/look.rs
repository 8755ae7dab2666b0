//! One look at one box: its descriptor, the projector search, and what is regressed beside them.

use crate::features::Features;
use crate::kernel::{padded, softmax};
use crate::model::photo::{PhotoHead, regressed};
use crate::projector::normalise;
use crate::{FeatureMap, Picture, Region};

/// What one box shows. It is in terms of the picture as given, even if the patch was mirrored.
#[derive(Clone, Debug)]
pub(crate) struct Look {
    pub(crate) region: Region,
    /// The log-odds of each of the bank's projectors.
    pub(crate) scores: Vec<f32>,
    /// A better box for the same object, inside the picture.
    pub(crate) refined: Region,
    /// How well `region` is thought to overlap a known object, from 0 to 1.
    pub(crate) overlap: f32,
    /// In degrees, were the object of each category.
    pub(crate) elevations: Vec<f32>,
}

impl PhotoHead {
    pub(crate) fn look(&self, features: &Features, picture: &Picture<'_>, region: Region, mirror: bool) -> Look {
        let patch = features.patch(picture, region);
        let maps = features.maps(&if mirror { patch.mirrored() } else { patch });
        self.read(&maps, picture.frame(), region, mirror)
    }

    /// The look at `region` of a picture that fills `frame`, from the maps of its patch, `mirrored` or not.
    pub(crate) fn read(&self, maps: &[FeatureMap], frame: Region, region: Region, mirrored: bool) -> Look {
        let mut descriptor = self.reduction.descriptor(maps);
        let mut scores = self.search(&descriptor);
        descriptor.resize(padded(descriptor.len()), 0.0);
        let values = self.regressor.map_rows(descriptor);

        let nudge =
            |edge: usize| (f64::from(values[regressed::NUDGES + edge]) * regressed::NUDGE_UNIT).clamp(-0.45, 0.45);
        let mut nudges = std::array::from_fn(nudge);
        if mirrored {
            nudges = [-nudges[2], nudges[1], -nudges[0], nudges[3]];
            scores.chunks_exact_mut(self.views).take(self.categories.len()).for_each(|views| views[1..].reverse());
        }
        let elevations = &values[regressed::ELEVATIONS..][..self.categories.len()];
        Look {
            region,
            scores,
            refined: region.nudged(nudges).and_then(|refined| refined.intersection(frame)).unwrap_or(region),
            overlap: 1.0 / (1.0 + (-values[regressed::OVERLAP]).exp()),
            elevations: elevations.iter().map(|value| value * regressed::ELEVATION_UNIT as f32).collect(),
        }
    }

    /// Each projector's log-odds, from its energy (Eq. 5).
    pub(crate) fn search(&self, descriptor: &[f32]) -> Vec<f32> {
        let mut unit = descriptor[..self.bank.dimensions()].to_vec();
        normalise(&mut unit);
        let energies = self.bank.energies(&self.bank.coordinates(&unit));
        energies.iter().zip(&self.biases).map(|(energy, bias)| self.sharpness * energy + bias).collect()
    }

    /// The chance of each category and then of anything else, from a look's scores.
    pub(crate) fn chances(&self, scores: &[f32]) -> Vec<f32> {
        let mut chances = scores.to_vec();
        softmax(&mut chances);
        let (known, other) = chances.split_at(self.categories.len() * self.views);
        known.chunks(self.views).chain([other]).map(|chances| chances.iter().sum()).collect()
    }
}
