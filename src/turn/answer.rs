//! What a comparison gives. It serialises to the JSON that every interface shares.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

/// A way of estimating the turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&str")]
pub enum Method {
    /// Dense flow and SIFT matches, read by a network. It is the most accurate by far.
    #[default]
    Flow,
    /// The paper's: distances from Neural Gas clusters to an anchor, whitened, into an RBF network.
    Paper,
    /// The paper's input, into a multilayer perceptron.
    Perceptron,
    /// The paper's baseline: principal components of the pixels, into a multilayer perceptron.
    Pca,
    /// As [`Self::Paper`], with each cluster's signed displacement in place of its distance.
    Displacement,
}

impl Method {
    /// Every method, the default first.
    pub const ALL: [Self; 5] = [Self::Flow, Self::Paper, Self::Perceptron, Self::Pca, Self::Displacement];

    /// What the command line and JavaScript call it.
    pub fn name(self) -> &'static str {
        ["flow", "paper", "perceptron", "pca", "displacement"][self as usize]
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL.into_iter().find(|method| method.name() == name).ok_or_else(|| {
            Error::Input(format!("there is no method \"{name}\": choose from {}", Self::ALL.map(Self::name).join(", ")))
        })
    }
}

impl TryFrom<String> for Method {
    type Error = Error;

    fn try_from(name: String) -> Result<Self, Error> {
        name.parse()
    }
}

impl From<Method> for &str {
    fn from(method: Method) -> Self {
        method.name()
    }
}

/// Why there is no turn to give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// A photo is blank, or nearly so.
    NothingToFollow,
    /// They show different objects, or one object from too far round.
    TooLittleInCommon,
    /// The method works from SIFT matches, and too few agree.
    TooFewMatches,
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::NothingToFollow => "a photo has no edges or texture to follow",
            Self::TooLittleInCommon => {
                "the photos have too little in common: they show different objects, or one that has turned too far"
            }
            Self::TooFewMatches => "too few keypoints match for this method",
        })
    }
}

/// How far an object turned.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Turn {
    /// The second azimuth less the first, in degrees from -180 to 180. It is positive when the
    /// near side moved to the left. `None` when there is a `reason`.
    pub turn: Option<f64>,
    /// The true turn is within this many degrees of `turn` at least nine times in ten.
    pub uncertainty: Option<f64>,
    /// Why `turn` is `None`.
    pub reason: Option<Reason>,
    /// `reason`, in words for a user.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The category or taught object whose projectors helped.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub category: Option<String>,
    /// What was followed, if [`Options::drawing`](super::Options::drawing) asked for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub drawing: Option<Drawing>,
}

/// To a tenth, and never -0.
pub(super) fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0 + 0.0
}

impl Turn {
    pub(super) fn of((turn, uncertainty): (f32, f32)) -> Self {
        Self { turn: Some(tenths(turn.into())), uncertainty: Some(tenths(uncertainty.into())), ..Self::default() }
    }

    pub(super) fn null(reason: Reason) -> Self {
        Self { reason: Some(reason), message: Some(reason.to_string()), ..Self::default() }
    }
}

/// What was followed from one photo to the other.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Drawing {
    /// The SIFT matches that RANSAC kept.
    pub matches: Vec<Link>,
    /// The centres of their Neural Gas clusters. The first is the paper's anchor.
    pub clusters: Vec<Link>,
    /// The patches of dense flow that were found in both directions.
    pub flow: Vec<Link>,
}

/// One place in both photos, in each one's pixels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// Across and down in the first photo.
    pub first: [f64; 2],
    /// Across and down in the second.
    pub second: [f64; 2],
    /// For a match, the index of its cluster, if there are clusters.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cluster: Option<usize>,
}
