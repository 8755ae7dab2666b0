use serde::{Deserialize, Serialize};

use crate::{Azimuth, Region};

/// What an object is and which way it faces. It serialises to the JSON that every interface shares.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Prediction {
    /// `None` for "none of these".
    pub category: Option<String>,
    /// The chance that the first of `categories` is right or, if a category was given, that it is.
    pub confidence: f64,
    /// `None` when the category is, or when the object looks the same from every side.
    pub azimuth: Option<Azimuth>,
    /// Degrees that the camera is above the object's horizontal, where the model knows it.
    pub elevation: Option<f64>,
    /// The individual object, for models that tell them apart.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub instance: Option<String>,
    /// Where the object is, in pixels of the picture.
    #[serde(rename = "box")]
    pub region: Region,
    /// The model's categories, likeliest first.
    pub categories: Vec<CategoryChance>,
    /// The chance of each direction, in steps of 5 degrees. Empty when there is no azimuth.
    pub azimuths: Vec<AzimuthChance>,
}

/// How likely one category is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CategoryChance {
    /// Its name.
    pub category: String,
    /// From 0 to 1.
    pub probability: f64,
}

/// How likely one direction is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct AzimuthChance {
    /// The direction.
    pub azimuth: Azimuth,
    /// From 0 to 1.
    pub probability: f64,
}

/// To four decimal places, which is more than any of them is good for.
pub(super) fn tidy(probability: f32) -> f64 {
    (f64::from(probability) * 1e4).round() / 1e4
}

impl Prediction {
    /// "None of these" for the object in `region`, with these chances of the categories, ranked.
    pub(crate) fn unknown<'a>(region: Region, chances: impl IntoIterator<Item = (&'a str, f32)>) -> Self {
        let mut chances: Vec<_> = chances.into_iter().collect();
        chances.sort_by(|a, b| b.1.total_cmp(&a.1));
        let categories: Vec<_> = chances
            .into_iter()
            .map(|(name, chance)| CategoryChance { category: name.into(), probability: tidy(chance) })
            .collect();
        Self {
            category: None,
            confidence: categories.first().map_or(0.0, |best| best.probability),
            azimuth: None,
            elevation: None,
            instance: None,
            region,
            categories,
            azimuths: Vec::new(),
        }
    }

    /// Makes `name`, one of the ranked categories, the answer.
    pub(crate) fn name(&mut self, name: &str) {
        self.category = Some(name.into());
        self.confidence =
            self.categories.iter().find(|chance| chance.category == name).map_or(0.0, |chance| chance.probability);
    }
}
