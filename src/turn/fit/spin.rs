//! Photos of objects on turntables.

use std::path::Path;

use fastrand::Rng;
use rayon::prelude::*;

use crate::dataset::{Label, Manifest, read_photo};
use crate::{Azimuth, Picture, Result};

/// One object from one height, at several azimuths.
#[derive(Clone, Debug)]
pub struct Spin {
    /// The object's name.
    pub name: String,
    /// In order of azimuth.
    pub frames: Vec<(Azimuth, Picture<'static>)>,
}

impl Spin {
    /// The spins among those rows of `folder/labels.csv` that are `wanted` and have an instance and an azimuth.
    pub fn read(folder: &Path, wanted: impl Fn(&Label) -> bool) -> Result<Vec<Self>> {
        let mut rows = std::collections::BTreeMap::<_, Vec<_>>::new();
        for label in Manifest::read(folder.join("labels.csv"))?.labels.into_iter().filter(wanted) {
            if let (Some(name), Some(azimuth)) = (label.instance, label.azimuth) {
                let height = (label.elevation.unwrap_or(0.0) / 10.0).round() as i32;
                rows.entry((name, height)).or_default().push((azimuth, label.image));
            }
        }
        let spin = |((name, _), mut rows): (_, Vec<(Azimuth, _)>)| {
            rows.sort_by(|a, b| a.0.degrees().total_cmp(&b.0.degrees()));
            let frames = rows.into_iter().map(|(azimuth, path)| Ok((azimuth, read_photo(path)?)));
            Ok(Self { name, frames: frames.collect::<Result<_>>()? })
        };
        rows.into_par_iter().map(spin).collect()
    }

    /// The 100 objects of `coil-100`, as those that may be fitted on and the unseen ones: 5, 10 and so on.
    pub fn coil(data: &Path) -> Result<(Vec<Self>, Vec<Self>)> {
        let spins = Self::read(&data.join("coil-100"), |_| true)?;
        Ok(spins.into_iter().partition(|spin| !spin.name.ends_with(['0', '5'])))
    }

    /// The turn from one frame to another.
    pub fn turn(&self, from: usize, to: usize) -> f64 {
        self.frames[from].0.turn_to(self.frames[to].0)
    }

    /// A random frame among those whose turn from `from` is in `sizes`, either way.
    pub fn partner(&self, from: usize, sizes: std::ops::RangeInclusive<f64>, random: &mut Rng) -> Option<usize> {
        let fits = |to: &usize| sizes.contains(&((self.turn(from, *to).abs() * 100.0).round() / 100.0));
        random.choice((0..self.frames.len()).filter(fits).collect::<Vec<_>>())
    }
}
