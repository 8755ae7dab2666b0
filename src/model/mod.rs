//! What a model holds, and its file format.

mod file;
pub(crate) mod manifold;
pub(crate) mod photo;
pub(crate) mod taught;

use manifold::ManifoldHead;
use photo::PhotoHead;
use serde::{Deserialize, Serialize};
use taught::Taught;

use crate::Result;
use crate::error::require;
use crate::features::Features;

/// Everything needed to answer a photo. A `.vfm` file holds one, and refers to nothing else.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub(crate) features: Features,
    pub(crate) head: Head,
    pub(crate) taught: Taught,
}

/// What reads an object's maps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Head {
    /// View-specific projectors learned from single photos, with a locator and a null answer.
    Photo(Box<PhotoHead>),
    /// One of the paper's solvers, learned from turns of objects.
    Manifold(Box<ManifoldHead>),
}

impl Head {
    pub(crate) fn categories(&self) -> Vec<&str> {
        match self {
            Self::Photo(head) => head.categories.iter().map(|category| category.name.as_str()).collect(),
            Self::Manifold(head) => head.categories(),
        }
    }
}

impl Model {
    /// Joins the parts. Fails unless they fit each other, so that nothing later checks again.
    pub(crate) fn new(features: Features, head: Head, taught: Taught) -> Result<Self> {
        features.shapes()?;
        match &head {
            Head::Photo(head) => head.check(&features)?,
            Head::Manifold(head) => head.check(&features)?,
        }
        taught.check(&features)?;
        let model = Self { features, head, taught };
        require(!model.categories().is_empty(), "the model has no categories")?;
        Ok(model)
    }

    /// The names of the categories that it knows.
    pub fn categories(&self) -> Vec<&str> {
        let mut seen = std::collections::BTreeSet::new();
        self.head.categories().into_iter().chain(self.taught.categories()).filter(|name| seen.insert(*name)).collect()
    }

    /// The shipped model with HOG and learned channels. Each call unpacks it anew.
    #[cfg(feature = "default-model")]
    pub fn default_model() -> Self {
        Self::from_bytes(include_bytes!("../../models/default.vfm")).expect("the shipped model is whole")
    }

    /// The shipped model with HOG alone: smaller, faster and less often right.
    #[cfg(feature = "lite-model")]
    pub fn lite() -> Self {
        Self::from_bytes(include_bytes!("../../models/lite.vfm")).expect("the shipped model is whole")
    }
}
