//! From a photo to a [`Prediction`]: locate, describe, search, calibrate.

pub(crate) mod evidence;
pub(crate) mod locate;
pub(crate) mod look;
pub(crate) mod manifold;
pub(crate) mod photo;
mod prediction;
pub(crate) mod ring;
pub(crate) mod taught;

pub use prediction::{AzimuthChance, CategoryChance, Prediction};

use crate::model::Head;
use crate::{Depth, Error, FeatureMap, Model, Picture, Region, Result};

/// What the caller already knows about a photo.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hints<'a> {
    /// Where the object is. The part outside the picture is dropped. Without it, the main object is located.
    pub region: Option<Region>,
    /// What the object is. With it, the answer's category is never null.
    pub category: Option<&'a str>,
    /// The photo's depth map, for a model trained with depth. Other models ignore it.
    pub depth: Option<&'a Depth>,
}

impl Model {
    /// Says what the main object in `picture` is, and which way it faces.
    ///
    /// Fails if the hinted box is outside the picture, or the hinted category is not the model's.
    pub fn predict(&self, picture: &Picture<'_>, hints: Hints<'_>) -> Result<Prediction> {
        let region = hints.region.map(|region| picture.clip(region)).transpose()?;
        let category = hints.category.map(|name| self.category_named(name)).transpose()?;
        taught::predict(self, picture, Hints { region, category, ..hints })
    }

    /// The model's own spelling of `name`, which may differ in letter case. Fails if it has no such category.
    pub fn category_named(&self, name: &str) -> Result<&str> {
        let known = self.categories();
        let found = known
            .iter()
            .find(|known| **known == name)
            .or_else(|| known.iter().find(|known| known.eq_ignore_ascii_case(name)));
        found
            .copied()
            .ok_or_else(|| Error::Input(format!("the model has no category \"{name}\": it knows {}", known.join(", "))))
    }

    /// The answer without the taught objects, from hints that are already checked.
    pub(crate) fn predict_by_head(&self, picture: &Picture<'_>, hints: Hints<'_>) -> Result<Prediction> {
        match &self.head {
            Head::Photo(head) => Ok(photo::predict(&self.features, head, picture, hints)),
            Head::Manifold(head) => manifold::predict(&self.features, head, picture, hints),
        }
    }

    /// The HOG that the model sees of the object in `region`, and the area that its cells cover.
    pub fn hog(&self, picture: &Picture<'_>, region: Region) -> Result<(FeatureMap, Region)> {
        let region = picture.clip(region)?;
        Ok((self.features.hog(&self.features.patch(picture, region)), self.features.hog_area(region)))
    }
}
