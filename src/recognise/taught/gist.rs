//! A second opinion on taught objects, from the mean of the network's last map.
//!
//! That changes little from side to side, so it knows an object that was added from one photo where
//! its template does not. It also tells an object from clutter that happens to fit a template.

use super::search::{Sighting, centred};
use crate::features::Features;
use crate::model::taught::{Gist, Taught, TaughtObject};
use crate::projector::normalise;
use crate::{FeatureMap, Picture, Region};

/// The cosine at which two gists are as likely of one object as not.
const THRESHOLD: f32 = 0.75;

/// The cosine under which a sighting is doubted. An object on a new background seldom falls below it.
const ALIKE: f32 = 0.45;
/// What a sighting's score loses for each unit of cosine under [`ALIKE`].
const SEVERITY: f32 = 1.3;

/// The cosine of two gists.
pub(crate) fn likeness(one: &[f32], other: &[f32]) -> f32 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}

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
    /// What to take off a sighting's score for being unlike all of its object's gists, if it has any.
    pub(crate) fn doubt(&self, features: &Features, picture: &Picture<'_>, sighting: &Sighting) -> f32 {
        let mut gists = self.gists.iter().filter(|gist| gist.object == sighting.object).peekable();
        if gists.peek().is_none() {
            return 0.0;
        }
        let seen = at(features, picture, self.objects[sighting.object].region(sighting));
        SEVERITY * (ALIKE - gists.map(|gist| likeness(&gist.values, &seen)).fold(0.0, f32::max)).max(0.0)
    }

    /// Marks down the best of `sightings` by their [doubt](Self::doubt), until one stands or none is likely.
    pub(crate) fn vet(&self, features: &Features, picture: &Picture<'_>, sightings: &mut [Sighting]) {
        let mut best = f32::MIN;
        for sighting in &mut *sightings {
            if sighting.score > best && sighting.margin() > -0.1 {
                sighting.score -= self.doubt(features, picture, sighting);
            }
            best = best.max(sighting.score);
        }
        sightings.sort_by(|a, b| b.score.total_cmp(&a.score));
    }

    /// The gists of the objects that were added from one photo.
    pub(crate) fn glanced(&self) -> impl Iterator<Item = &Gist> {
        self.gists.iter().filter(|gist| self.objects[gist.object].shown.is_empty())
    }

    /// Puts first among `sightings` the `wanted` object, of those added from one photo, whose gist is
    /// most like that of `region`, if it is like enough.
    pub(crate) fn recall(
        &self,
        seen: &[f32],
        region: Region,
        wanted: impl Fn(&TaughtObject) -> bool,
        sightings: &mut Vec<Sighting>,
    ) {
        let threshold = THRESHOLD + 0.02 * (self.glanced().count() as f32).ln();
        let margin = |gist: &Gist| (gist.object, likeness(&gist.values, seen) - threshold);
        let margins = self.glanced().filter(|gist| wanted(&self.objects[gist.object])).map(margin);
        if let Some((object, score)) = margins.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|best| best.1 >= 0.0) {
            let poses = &self.objects[object].poses;
            let [width, height] = poses[poses.len() - 1].extent.map(f64::from);
            let window = centred(region, region.width() / width, region.height() / height);
            sightings.insert(0, Sighting { object, window, scores: vec![0.0; poses.len()], score, allowance: 0.0 });
        }
    }
}
