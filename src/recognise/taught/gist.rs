//! Knowing an object that was added from one photo when it is seen from another side.
//!
//! Its template holds only near that view, but the mean of the network's last map changes little.

use super::search::{Sighting, centred};
use crate::features::Features;
use crate::model::taught::{Gist, Taught, TaughtObject};
use crate::projector::normalise;
use crate::{FeatureMap, Picture, Region};

/// The cosine at which two gists are as likely of one object as not.
const THRESHOLD: f32 = 0.75;

/// The gist of the object that has these [maps](Features::maps), at length 1.
pub(crate) fn of(maps: &[FeatureMap]) -> Vec<f32> {
    let mut mean = maps.last().map_or(Vec::new(), |last| last.pooled(1, 1).cell(0, 0).to_vec());
    normalise(&mut mean);
    mean
}

/// The gist of the object in `region`.
pub(crate) fn at(features: &Features, picture: &Picture<'_>, region: Region) -> Vec<f32> {
    of(&features.maps(&features.patch(picture, region)))
}

impl Taught {
    /// Puts first among `sightings` the `wanted` object whose gist is most like that of `region`,
    /// if it is like enough.
    pub(crate) fn recall(
        &self,
        seen: &[f32],
        region: Region,
        wanted: impl Fn(&TaughtObject) -> bool,
        sightings: &mut Vec<Sighting>,
    ) {
        let threshold = THRESHOLD + 0.02 * (self.gists.len() as f32).ln();
        let margin =
            |gist: &Gist| (gist.object, gist.values.iter().zip(seen).map(|(a, b)| a * b).sum::<f32>() - threshold);
        let margins = self.gists.iter().filter(|gist| wanted(&self.objects[gist.object])).map(margin);
        if let Some((object, score)) = margins.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|best| best.1 >= 0.0) {
            let poses = &self.objects[object].poses;
            let [width, height] = poses[poses.len() - 1].extent.map(f64::from);
            let window = centred(region, region.width() / width, region.height() / height);
            sightings.insert(0, Sighting { object, window, scores: vec![0.0; poses.len()], score, allowance: 0.0 });
        }
    }
}
