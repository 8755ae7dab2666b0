//! Learning the [`Weights`] from turntable photos and rendered meshes.

pub(super) mod lessons;
pub(super) mod network;
mod regressors;
mod spin;
mod spoil;
pub(super) mod studio;

use std::path::Path;

use fastrand::Rng;
use lessons::Lesson;
use rayon::prelude::*;
pub use spin::Spin;
pub use spoil::{disturbed, hidden};

use super::Weights;
use crate::dataset::{Manifest, Split, read_meshes, read_photo};
use crate::render::Mesh;
use crate::{Error, Picture, Progress, Result};

/// What is learned from.
pub struct Sources {
    /// Spins with fine steps, on a plain background. The paper's regressors learn from these alone.
    pub turntable: Vec<Spin>,
    /// Other real spins.
    pub others: Vec<Spin>,
    /// Meshes to render.
    pub meshes: Vec<Mesh>,
    /// Photos to paint the meshes with, and to stand behind them.
    pub photos: Vec<Picture<'static>>,
}

impl Sources {
    /// The shipped weights' sources in the folder of data sets: `coil-100` but every fifth object,
    /// `meshes`, and the training rows of `eth-80`, `epfl-cars` and `pascal`.
    pub fn read(data: &Path) -> Result<Self> {
        let mut others = Spin::read(&data.join("epfl-cars"), |label| label.is_for(Split::Train))?;
        others.extend(Spin::read(&data.join("eth-80"), |label| {
            label.is_for(Split::Train) && label.elevation < Some(30.0)
        })?);
        let pascal = Manifest::read(data.join("pascal/labels.csv"))?;
        let photos = pascal.photos(Split::Train).into_par_iter().step_by(8).map(|rows| read_photo(&rows[0].image));
        Ok(Self {
            turntable: Spin::coil(data)?.0,
            others,
            meshes: read_meshes(data.join("meshes/meshes.csv"))?.into_iter().map(|(_, mesh)| mesh).collect(),
            photos: photos.collect::<Result<_>>()?,
        })
    }

    /// `takes` batches of pairs from `spins`, in turn.
    pub(super) fn real(spins: &[Spin], takes: usize, progress: &dyn Progress) -> Vec<Lesson> {
        in_parallel(takes, progress, |take, random| {
            let spin = &spins[take % spins.len()];
            // Half the strangers are neighbours in the list, which are often of the same kind.
            let stranger = |near: usize| {
                let other = &spins
                    [(take + random.usize(1..if near.is_multiple_of(2) { 8 } else { spins.len() })) % spins.len()];
                (other.name != spin.name).then(|| &other.frames[random.usize(..other.frames.len())].1)
            };
            let strangers: Vec<_> = (0..8).filter_map(stranger).collect();
            lessons::draw(spin, &strangers, if spin.frames.len() > 30 { 5 } else { 2 }, random)
        })
    }

    pub(super) fn rendered(&self, takes: usize, progress: &dyn Progress) -> Vec<Lesson> {
        in_parallel(takes, progress, |take, random| {
            let spin = studio::render(&self.meshes[take % self.meshes.len()], &self.photos, random);
            let stranger = &self.photos[random.usize(..self.photos.len())];
            lessons::draw(&spin, &[&stranger.resized(160, 128)], 3, random)
        })
    }
}

/// Each job has a seed of its own, so the result does not depend on the number of threads.
pub(super) fn in_parallel<T: Send>(
    jobs: usize,
    progress: &dyn Progress,
    work: impl Fn(usize, &mut Rng) -> Vec<T> + Sync,
) -> Vec<T> {
    let job = |index: usize| {
        let results = work(index, &mut Rng::with_seed(((jobs as u64) << 32) + index as u64));
        progress.advance();
        results
    };
    (0..jobs).into_par_iter().flat_map_iter(job).collect()
}

/// Learns every method. `effort` scales the number of pairs and of steps: the shipped weights have 1.
pub fn fit(sources: &Sources, effort: f64, progress: &dyn Progress) -> Result<Weights> {
    let Sources { turntable, others, meshes, photos } = sources;
    if turntable.len() < 2 || turntable.iter().chain(others).any(|spin| spin.frames.is_empty()) || others.len() == 1 {
        return Err(Error::Data("learning turns needs spins of at least two objects".into()));
    }
    let scaled = |count: usize| (count as f64 * effort).ceil() as usize;
    let renders = if photos.is_empty() { 0 } else { 2 * meshes.len() };
    let takes = [3 * turntable.len(), others.len(), renders].map(scaled);
    progress.begin("Comparing pairs", takes.iter().sum::<usize>() + turntable.len());
    let mut lessons = Sources::real(turntable, takes[0], progress);
    lessons.extend(Sources::real(others, takes[1], progress));
    lessons.extend(sources.rendered(takes[2], progress));
    let examples =
        in_parallel(turntable.len(), progress, |at, random| regressors::draw(&turntable[at], scaled(36), random));

    let (mut random, steps) = (Rng::with_seed(1), scaled(12_000));
    progress.begin("Learning", steps);
    Ok(Weights {
        regressors: regressors::fit(&examples, &mut random)?,
        network: network::train(&lessons, steps, progress, &mut random),
    })
}
