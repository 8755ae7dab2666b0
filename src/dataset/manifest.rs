//! `labels.csv`: a row for each object. `docs/training.md` lists the columns.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::photo::upright_size;
use super::table::{Row, Table, plain_name};
use crate::{Azimuth, Region, Result};

/// Labelled objects in photos.
#[derive(Clone, Debug, PartialEq)]
pub struct Manifest {
    /// Where it was read from.
    pub path: PathBuf,
    /// In the file's order.
    pub labels: Vec<Label>,
}

/// One object in one photo.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    /// The photo's file.
    pub image: PathBuf,
    /// What the object is.
    pub category: String,
    /// Names the physical object, if it is in several rows.
    pub instance: Option<String>,
    /// Which way it faces, if that is known.
    pub azimuth: Option<Azimuth>,
    /// Degrees that the camera is above its horizontal, if that is known.
    pub elevation: Option<f64>,
    /// Its box, inside the upright photo, if one was drawn.
    pub region: Option<Region>,
    /// Whether the azimuth is only a four-way label. Such a one is trained on, but never scored.
    pub coarse: bool,
    /// Whether it is truncated, occluded or otherwise difficult.
    pub hard: bool,
    /// Its depth map's file.
    pub depth: Option<PathBuf>,
    /// What the row is for. A row without one is both trained on and scored.
    pub split: Option<Split>,
}

/// What a row is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    /// Fitting, calibrating and choosing.
    Train,
    /// Scoring alone.
    Test,
}

impl Label {
    /// Whether the row may be used for `purpose`.
    pub fn is_for(&self, purpose: Split) -> bool {
        self.split.is_none_or(|split| split == purpose)
    }
}

impl Manifest {
    /// Reads a manifest and the header of each photo. A fault names the file, the row and the cause.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let table = Table::read(path.as_ref(), &["image", "category"])?;
        let mut frames = HashMap::new();
        // "Car" and "car" are one category, spelled as it first was.
        let mut spellings = HashMap::new();
        let labels = table.rows().map(|row| {
            let mut label = label(row)?;
            label.category = spellings.entry(label.category.to_lowercase()).or_insert(label.category).clone();
            if !frames.contains_key(&label.image) {
                let (width, height) = upright_size(&label.image).map_err(|error| row.fault(error))?;
                frames.insert(label.image.clone(), Region::of_size(width, height));
            }
            label.region = label.region.map(|region| inside(row, region, frames[&label.image])).transpose()?;
            Ok(label)
        });
        Ok(Self { path: path.as_ref().into(), labels: labels.collect::<Result<_>>()? })
    }

    /// The rows for `purpose`, grouped by photo, in the order that the photos first appear.
    pub fn photos(&self, purpose: Split) -> Vec<Vec<&Label>> {
        let (mut places, mut photos) = (HashMap::new(), Vec::<Vec<_>>::new());
        for label in self.labels.iter().filter(|label| label.is_for(purpose)) {
            let place = *places.entry(&label.image).or_insert(photos.len());
            photos.resize_with(photos.len().max(place + 1), Vec::new);
            photos[place].push(label);
        }
        photos
    }
}

fn label(row: Row<'_>) -> Result<Label> {
    const FLAGS: [(&str, bool); 6] =
        [("0", false), ("1", true), ("false", false), ("true", true), ("no", false), ("yes", true)];
    let region = match [row.number("x")?, row.number("y")?, row.number("width")?, row.number("height")?] {
        [Some(x), Some(y), Some(width), Some(height)] => {
            Some(Region::new(x, y, width, height).map_err(|error| row.fault(error))?)
        }
        [None, None, None, None] => None,
        _ => return Err(row.fault("a box needs all of x, y, width and height")),
    };
    let elevation = row.number("elevation")?;
    if let Some(elevation) = elevation.filter(|degrees| degrees.abs() > 90.0) {
        return Err(row.fault(format!("elevation is {elevation}, which is not between -90 and 90")));
    }
    let depth = row.text("depth").map(|cell| row.path(cell));
    if let Some(missing) = depth.as_ref().filter(|path| !path.is_file()) {
        return Err(row.fault(format!("{}: there is no such depth map", missing.display())));
    }
    Ok(Label {
        image: row.path(row.required("image")?),
        category: plain_name(row.required("category")?),
        instance: row.text("instance").map(plain_name),
        azimuth: row.number("azimuth")?.map(Azimuth::new).transpose()?,
        elevation,
        region,
        coarse: row.choice("coarse", &FLAGS)?.unwrap_or(false),
        hard: row.choice("hard", &FLAGS)?.unwrap_or(false),
        depth,
        split: row.choice("split", &[("train", Split::Train), ("test", Split::Test)])?,
    })
}

/// Clips a box that overhangs by as little as drawing or rounding explains, and refuses any other.
fn inside(row: Row<'_>, region: Region, frame: Region) -> Result<Region> {
    region.check_in_pixels(frame).map_err(|error| row.fault(error))?;
    let [left, top, right, bottom] = region.edges();
    let overhang = [-left, -top, right - frame.width(), bottom - frame.height()].into_iter().fold(0.0, f64::max);
    region.intersection(frame).filter(|_| overhang <= 2.0 + 0.01 * frame.width().max(frame.height())).ok_or_else(|| {
        row.fault(format!(
            "the box from ({left}, {top}) to ({right}, {bottom}) is outside the picture, which is {} by {} pixels",
            frame.width(),
            frame.height()
        ))
    })
}
