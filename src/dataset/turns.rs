//! Turns of objects, from a manifest or from plain folders.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::table::plain_name;
use super::{Label, Manifest, Split, photos_in};
use crate::manifold::Viewpoint;
use crate::{Azimuth, Error, Result};

/// One object's views.
#[derive(Clone, Debug, PartialEq)]
pub struct Turn {
    /// What the object is.
    pub category: String,
    /// Its name. A category's rows that name no object make one turn without a name.
    pub instance: Option<String>,
    /// Whether the azimuths were given. Otherwise they are from the order of the rows.
    pub measured: bool,
    /// In the manifest's order.
    pub views: Vec<Label>,
}

impl Label {
    /// Where the camera was. An unknown azimuth counts as 0.
    pub fn viewpoint(&self) -> Viewpoint {
        Viewpoint { azimuth: self.azimuth.unwrap_or_default(), elevation: self.elevation }
    }
}

impl Manifest {
    /// Reads a `labels.csv` or, given a folder, its `labels.csv` if it has one and else its
    /// `category/object/` folders, each of which holds one turn in natural order.
    ///
    /// There, `NAME-depth.png` or `NAME_depth.png` is the depth map of the photo `NAME`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if !path.is_dir() {
            return Self::read(path);
        }
        if path.join("labels.csv").is_file() {
            return Self::read(path.join("labels.csv"));
        }
        let files = photos_in(path)?;
        let depth_names = |photo: &Path| {
            let stem = photo.file_stem().unwrap_or_default().to_string_lossy();
            ['-', '_'].map(|joint| photo.with_file_name(format!("{stem}{joint}depth.png")))
        };
        let present: HashSet<&PathBuf> = files.iter().collect();
        let depth_of = |photo: &Path| depth_names(photo).into_iter().find(|name| present.contains(name));
        let depths: HashSet<PathBuf> = files.iter().filter_map(|photo| depth_of(photo)).collect();
        let label = |photo: &PathBuf| {
            let parts: Vec<_> =
                photo.strip_prefix(path).unwrap_or(photo).iter().map(|part| part.to_string_lossy()).collect();
            let [category, object, _] = &parts[..] else {
                return Err(Error::Data(format!(
                    "{}: a photo belongs in a folder {}, which holds one turn of one object. \
                     For single photos, list them in a labels.csv",
                    photo.display(),
                    path.join("CATEGORY").join("OBJECT").display()
                )));
            };
            let (category, instance) = (plain_name(category), Some(plain_name(object)));
            Ok(Label { image: photo.clone(), category, instance, depth: depth_of(photo), ..Label::default() })
        };
        let labels: Vec<Label> =
            files.iter().filter(|file| !depths.contains(*file)).map(label).collect::<Result<_>>()?;
        if labels.is_empty() {
            return Err(Error::Data(format!("{}: there is no labels.csv in it, and no photo", path.display())));
        }
        Ok(Self { path: path.into(), labels })
    }

    /// Whether nearly all of its rows are of named objects with three or more views.
    pub fn is_of_turns(&self) -> bool {
        let turning = self.objects().into_iter().filter(|rows| rows[0].instance.is_some() && rows.len() >= 3);
        turning.map(|rows| rows.len()).sum::<usize>() * 10 >= self.labels.len() * 9
    }

    fn objects(&self) -> Vec<Vec<&Label>> {
        let (mut places, mut objects) = (HashMap::new(), Vec::<Vec<_>>::new());
        for label in &self.labels {
            let place = *places.entry((&label.category, &label.instance)).or_insert(objects.len());
            objects.resize_with(objects.len().max(place + 1), Vec::new);
            objects[place].push(label);
        }
        objects
    }

    /// The rows for `purpose`, or else all rows, object by object.
    ///
    /// If a named object has no azimuth at all, its rows at each elevation are taken to be one even
    /// turn in the manifest's order, starting from 0.
    pub fn turns(&self, purpose: Option<Split>) -> Vec<Turn> {
        let turn = |rows: Vec<&Label>| {
            let mut views: Vec<Label> = rows.into_iter().cloned().collect();
            let (category, instance) = (views[0].category.clone(), views[0].instance.clone());
            let measured = instance.is_none() || views.iter().any(|view| view.azimuth.is_some());
            if !measured {
                let mut levels = HashMap::<_, Vec<_>>::new();
                views
                    .iter_mut()
                    .for_each(|view| levels.entry(view.elevation.map(f64::to_bits)).or_default().push(view));
                for level in levels.into_values() {
                    let count = level.len();
                    level.into_iter().enumerate().for_each(|(at, view)| view.azimuth = Some(Azimuth::nth(at, count)));
                }
            }
            views.retain(|view| purpose.is_none_or(|purpose| view.is_for(purpose)));
            (!views.is_empty()).then_some(Turn { category, instance, measured, views })
        };
        self.objects().into_iter().filter_map(turn).collect()
    }
}
