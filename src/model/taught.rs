//! The stored form of users' own objects. `docs/teaching.md` describes it.
//!
//! They are described without the model's features or head, so one fits any model.

use serde::{Deserialize, Serialize};

use crate::error::require;
use crate::features::Features;
use crate::kernel::{LANES, Matrix};
use crate::projector::Bank;
use crate::{Azimuth, Result};

/// The most taught objects that a model holds. Each adds to the time that every photo takes.
pub const MAX_OBJECTS: usize = 200;

/// The values in one cell of a window.
pub(crate) const CHANNELS: usize = LANES;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Taught {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) objects: Vec<TaughtObject>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) gists: Vec<Gist>,
}

/// What this model's network makes of one of an object's pictures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Gist {
    /// Its place among the objects.
    pub(crate) object: usize,
    /// The mean of the network's last map, at length 1.
    pub(crate) values: Vec<f32>,
}

/// One object that a user has taught. It fits any [`Model`](crate::Model).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TaughtObject {
    pub(crate) category: String,
    /// The azimuths of the views that it was learned from.
    pub(crate) shown: Vec<Azimuth>,
    /// Whether its look tells its azimuth.
    pub(crate) has_azimuth: bool,
    /// The correlation at which a window is as likely to be it as not.
    pub(crate) threshold: f32,
    /// Few cells and few views, for sweeping a whole photo.
    pub(crate) coarse: Appearance,
    /// The same window in more cells, with a view for each of `poses`.
    pub(crate) fine: Appearance,
    pub(crate) poses: Vec<Pose>,
    pub(crate) snapshots: Vec<Snapshot>,
}

/// A small picture of the object, for lists and for the turn between two photos.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    pub(crate) azimuth: Azimuth,
    #[serde(with = "serde_bytes")]
    pub(crate) jpeg: Vec<u8>,
}

/// One sample of an object's view manifold.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pose {
    pub(crate) azimuth: Azimuth,
    /// The object's width and height, as shares of the window's. It is in the window's centre.
    pub(crate) extent: [f32; 2],
}

/// How a window round the object looks from each view.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Appearance {
    pub(crate) columns: usize,
    pub(crate) rows: usize,
    /// One basis `Q`, of the object's instance-specific projector (Eq. 6).
    pub(crate) basis: Bank,
    /// Views x rank: each view's descriptor `C psi(v)` (Eq. 1) in that basis, at length 1.
    pub(crate) views: Matrix,
    /// Views x cells: how much of each cell the object fills.
    pub(crate) cover: Matrix,
}

impl Appearance {
    fn check(&self) -> Result<()> {
        let sized = [self.columns, self.rows].iter().all(|cells| (1..=64).contains(cells));
        require(sized, "a taught object's window does not have 1 to 64 cells a side")?;
        let cells = self.columns * self.rows;
        let fits = self.basis.len() == 1
            && self.basis.dimensions() == cells * CHANNELS
            && self.basis.span(0).len() == self.views.inputs()
            && (self.cover.inputs(), self.cover.outputs()) == (cells, self.views.outputs());
        require(fits, "a taught object's views do not fit its window")
    }
}

impl TaughtObject {
    /// The name that it was taught under.
    pub fn name(&self) -> &str {
        &self.category
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.coarse.check()?;
        self.fine.check()?;
        require(!self.category.is_empty(), "a taught object has no name")?;
        require((0.0..=1.0).contains(&self.threshold), "a taught object's threshold is not from 0 to 1")?;
        require(self.poses.len() == self.fine.views.outputs(), "a taught object does not have a pose for each view")?;
        let inside = self.poses.iter().flat_map(|pose| pose.extent).all(|share| (0.001..=1.0).contains(&share));
        require(inside, "a taught object is not inside its window")
    }
}

impl Taught {
    pub(super) fn categories(&self) -> Vec<&str> {
        self.objects.iter().map(TaughtObject::name).collect()
    }

    pub(super) fn check(&self, features: &Features) -> Result<()> {
        let channels = features.shapes()?[1..].last().map(|last| last.channels);
        let fits = |Gist { object, values }: &Gist| {
            *object < self.objects.len()
                && Some(values.len()) == channels
                && values.iter().all(|value| value.abs() <= 1.0)
        };
        require(self.gists.iter().all(fits), "a taught object's gist does not fit the network")?;
        require(self.objects.len() <= MAX_OBJECTS, "there are too many taught objects")?;
        self.objects.iter().try_for_each(TaughtObject::check)
    }

    /// What tells an object from the others of its name: "mug 1", "mug 2".
    pub(crate) fn instance(&self, index: usize) -> String {
        let name = self.objects[index].name();
        format!("{name} {}", self.objects[..=index].iter().filter(|object| object.name() == name).count())
    }
}
