//! What is trained on: photos, renders and empty pictures, each made when it is needed.

use std::path::Path;

use fastrand::Rng;
use rayon::prelude::*;

use super::recipe::{Recipe, SetRecipe};
use super::{TrainingData, synthetic};
use crate::dataset::{Split, read_photo};
use crate::render::Mesh;
use crate::{Azimuth, Error, Picture, Progress, Region, Result};

/// One object in a scene.
#[derive(Clone, Copy, Debug)]
pub(super) struct Object {
    /// Its place among the model's categories, or none for a thing to reject.
    pub(super) category: Option<usize>,
    pub(super) azimuth: Option<Azimuth>,
    pub(super) elevation: Option<f64>,
    pub(super) region: Option<Region>,
    pub(super) coarse: bool,
    pub(super) hard: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    /// A file, and which manifest it is from.
    Photo(&'a Path, usize),
    Render(&'a Mesh),
    Empty,
}

pub(super) struct Scene<'a> {
    pub(super) source: Source<'a>,
    /// A render's one object gets its pose and box when it is drawn.
    pub(super) objects: Vec<Object>,
    pub(super) usage: SetRecipe,
    pub(super) held_out: bool,
    /// A box, in a frame of 1 by 1, for a known object that was given none.
    pub(super) guess: Option<Region>,
}

pub(super) struct Scenes<'a> {
    pub(super) categories: Vec<String>,
    pub(super) all: Vec<Scene<'a>>,
    /// Photos of nothing known, for renders to stand on and wear.
    backdrops: Vec<Picture<'static>>,
    /// For each category that only renders orient, the middles of its photos, for those renders to wear.
    swatches: Vec<Vec<Picture<'static>>>,
    /// For each category, the elevations in its photos.
    elevations: Vec<Vec<f64>>,
    seed: u64,
}

/// Photos are shrunk to this many pixels a side, which is still more than the features use.
const LONGEST_SIDE: usize = 1024;

impl<'a> Scenes<'a> {
    pub(super) fn gather(data: &'a TrainingData, recipe: &Recipe) -> Result<Self> {
        let mut categories = recipe.categories.clone();
        let mut place = |name: &str| {
            let found = categories.iter().position(|known| known.to_lowercase() == name.to_lowercase());
            found.or_else(|| {
                recipe.categories.is_empty().then(|| {
                    categories.push(name.into());
                    categories.len() - 1
                })
            })
        };
        let mut all = Vec::new();
        for (set, manifest) in data.manifests.iter().enumerate() {
            let folder = std::path::absolute(&manifest.path)
                .ok()
                .and_then(|path| Some(path.parent()?.file_name()?.to_str()?.to_owned()));
            let usage = folder.and_then(|name| recipe.sets.get(&name)).cloned().unwrap_or_default();
            for labels in manifest.photos(Split::Train).into_iter().step_by(usage.every) {
                if labels.iter().any(|label| recipe.ignore.contains(&label.category)) {
                    continue;
                }
                let objects = labels.iter().map(|label| Object {
                    category: place(usage.rename.get(&label.category).unwrap_or(&label.category)),
                    azimuth: label.azimuth,
                    elevation: label.elevation,
                    region: label.region,
                    coarse: label.coarse,
                    hard: label.hard,
                });
                // All the views of one physical object are held out together.
                let name =
                    labels[0].instance.clone().or_else(|| Some(labels[0].image.file_name()?.to_string_lossy().into()));
                let key = crc32fast::hash(format!("{}/{}", labels[0].category, name.unwrap_or_default()).as_bytes());
                let held_out = Rng::with_seed(u64::from(key) ^ recipe.seed << 32).f64() < recipe.held_out;
                all.push(Scene {
                    source: Source::Photo(&labels[0].image, set),
                    objects: objects.collect(),
                    usage: usage.clone(),
                    held_out,
                    guess: None,
                });
            }
        }
        let meshes: Vec<_> = data.meshes.iter().filter_map(|(name, mesh)| Some((place(name)?, mesh))).collect();
        let photos = all.len();
        let oriented = |category| {
            let mut objects = all.iter().flat_map(|scene| &scene.objects);
            objects.any(|object| object.category == Some(category) && object.azimuth.is_some())
        };
        let oriented: Vec<bool> = (0..categories.len()).map(oriented).collect();
        for (category, &oriented) in oriented.iter().enumerate() {
            let (count, weight) =
                if oriented { (recipe.renders, recipe.render_weight) } else { (3 * recipe.renders, 1.0) };
            let own = meshes.iter().filter(|mesh| mesh.0 == category).cycle().take(count);
            all.extend(own.enumerate().map(|(index, &(_, mesh))| {
                let object = Object {
                    category: Some(category),
                    azimuth: None,
                    elevation: None,
                    region: None,
                    coarse: false,
                    hard: false,
                };
                let (crops, framings) = (recipe.render_crops, usize::from(index % 3 == 0));
                let usage = SetRecipe { crops, stray_crops: 0, framings, weight, ..SetRecipe::default() };
                Scene { source: Source::Render(mesh), objects: vec![object], usage, held_out: false, guess: None }
            }));
        }
        let usage = SetRecipe { stray_crops: 2, framings: 1, ..SetRecipe::default() };
        all.extend((0..20 + all.len() / 100).map(|_| Scene {
            source: Source::Empty,
            objects: Vec::new(),
            usage: usage.clone(),
            held_out: false,
            guess: None,
        }));

        let objects = || all.iter().flat_map(|scene| &scene.objects);
        if categories.is_empty() {
            return Err(Error::Data("there are no training rows: every row's split is \"test\"".into()));
        }
        if let Some(absent) =
            (0..categories.len()).find(|&category| objects().all(|object| object.category != Some(category)))
        {
            return Err(Error::Data(format!(
                "there is no training row or mesh of the category \"{}\"",
                categories[absent]
            )));
        }
        let elevations = |category| {
            objects().filter(|object| object.category == Some(category)).filter_map(|object| object.elevation).collect()
        };
        let elevations = (0..categories.len()).map(elevations).collect();
        let (backdrops, swatches) = (Vec::new(), vec![Vec::new(); categories.len()]);
        let mut scenes = Self { categories, all, backdrops, swatches, elevations, seed: recipe.seed };
        let bare = |scene: &&Scene<'_>| {
            !meshes.is_empty()
                && !scene.held_out
                && scene.objects.iter().all(|object| object.category.is_none() && object.region.is_some())
        };
        let bare: Vec<_> = scenes.all[..photos].iter().filter(bare).take(700).collect();
        let backdrops = bare.par_iter().map(|scene| Ok(scenes.open(scene, &mut Rng::with_seed(0))?.0));
        scenes.backdrops = backdrops.collect::<Result<_>>()?;
        for category in (0..oriented.len()).filter(|&at| !oriented[at] && meshes.iter().any(|mesh| mesh.0 == at)) {
            scenes.swatches[category] = scenes.cut_swatches(&scenes.all[..photos], category)?;
        }
        Ok(scenes)
    }

    fn cut_swatches(&self, photos: &[Scene<'_>], category: usize) -> Result<Vec<Picture<'static>>> {
        let own = photos.iter().filter(|scene| !scene.held_out && scene.objects[0].category == Some(category));
        let cut = |scene| {
            let (photo, objects) = self.open(scene, &mut Rng::with_seed(0))?;
            Ok(photo.resample(objects[0].region.unwrap_or(photo.frame()).grown(-0.25), 96, 96))
        };
        own.take(300).collect::<Vec<_>>().into_par_iter().map(cut).collect()
    }

    fn open(&self, scene: &Scene<'_>, random: &mut Rng) -> Result<(Picture<'static>, Vec<Object>)> {
        let mut objects = scene.objects.clone();
        let picture = match scene.source {
            Source::Photo(path, _) => {
                let photo = read_photo(path)?;
                let excess = photo.width().max(photo.height()).div_ceil(LONGEST_SIDE);
                let small = if excess > 1 {
                    photo.resized(photo.width() / excess, photo.height() / excess)
                } else {
                    photo.clone()
                };
                let guess = scene.guess.map(|guess| guess.carried(Region::of_size(1, 1), small.frame()));
                for object in &mut objects {
                    let drawn = object.region.map(|region| region.carried(photo.frame(), small.frame()));
                    object.region = drawn.or(guess.filter(|_| object.category.is_some()));
                }
                small
            }
            Source::Render(mesh) => {
                let category = objects[0].category.expect("only known objects are rendered");
                let (elevations, swatches) = (&self.elevations[category], &self.swatches[category]);
                synthetic::render(mesh, &mut objects[0], elevations, &self.backdrops, swatches, random)
            }
            Source::Empty => synthetic::empty(random),
        };
        Ok((picture, objects))
    }

    /// What `work` makes of each `chosen` scene, with the scene's index, on all cores. A scene's
    /// random numbers depend only on the seed, the `stage` and the scene.
    pub(super) fn each<T: Send>(
        &self,
        (stage, progress): (&str, &dyn Progress),
        chosen: impl Fn(usize, &Scene<'_>) -> bool,
        work: impl Fn(&Scene<'_>, &Picture<'_>, &[Object], &mut Rng) -> T + Sync,
    ) -> Result<Vec<(usize, T)>> {
        let chosen: Vec<_> = self.all.iter().enumerate().filter(|(index, scene)| chosen(*index, scene)).collect();
        progress.begin(stage, chosen.len());
        let results = chosen.into_par_iter().map(|(index, scene)| {
            let mut random =
                Rng::with_seed(u64::from(crc32fast::hash(stage.as_bytes())) << 32 ^ self.seed << 24 ^ index as u64)
                    .fork();
            let (picture, objects) = self.open(scene, &mut random)?;
            let result = work(scene, &picture, &objects, &mut random);
            progress.advance();
            Ok((index, result))
        });
        results.collect()
    }
}
