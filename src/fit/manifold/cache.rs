//! Describing labelled photos, each only once while there is room.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

use crate::dataset::{Label, read_depth, read_photo};
use crate::features::Features;
use crate::model::manifold::Description;
use crate::{Error, Region, Result};

/// The most values kept: 1 GB.
const ROOM: usize = 250_000_000;

/// One object in one photo.
pub(super) struct Seen {
    pub(super) region: Region,
    /// Its blocks, then its mirror image's if those are wanted.
    pub(super) sides: Vec<Vec<f32>>,
}

type Key = (PathBuf, Option<PathBuf>, Option<[u64; 4]>);

pub(super) struct Describer {
    pub(super) features: Features,
    pub(super) description: Description,
    kept: Mutex<HashMap<Key, Arc<Seen>>>,
}

impl Describer {
    pub(super) fn new(features: Features, description: Description) -> Self {
        Self { features, description, kept: Mutex::default() }
    }

    pub(super) fn see(&self, label: &Label) -> Result<Arc<Seen>> {
        let kept = || self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let key =
            (label.image.clone(), label.depth.clone(), label.region.map(|region| region.edges().map(f64::to_bits)));
        if let Some(seen) = kept().get(&key) {
            return Ok(seen.clone());
        }
        let picture = read_photo(&label.image)?;
        let depth = label.depth.as_ref().filter(|_| self.description.depth).map(read_depth).transpose()?;
        let region = label.region.unwrap_or(picture.frame());
        let sides = self.description.sides(&self.features, &picture, depth.as_ref(), region);
        let sides = sides.map_err(|error| Error::Data(format!("{}: {error}", label.image.display())))?;
        let (size, seen) = (sides.len() * sides[0].len(), Arc::new(Seen { region, sides }));
        let mut kept = kept();
        if kept.len() * size < ROOM {
            kept.insert(key, seen.clone());
        }
        Ok(seen)
    }

    /// On all cores.
    pub(super) fn see_all(&self, labels: &[Label]) -> Result<Vec<Arc<Seen>>> {
        labels.par_iter().map(|label| self.see(label)).collect()
    }
}
