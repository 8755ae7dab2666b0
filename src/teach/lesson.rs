//! The views of one object, gathered a photo at a time.

use super::Marks;
use crate::recognise::taught::search::centred;
use crate::render::{Camera, Mesh};
use crate::{Azimuth, Error, Picture, Region, Result};

/// The most views that one lesson takes.
pub const MAX_VIEWS: usize = 360;

/// The longer side, in pixels, that a view is kept at.
const SIDE: f64 = 288.0;

/// Views of one object, in the order that it turned. It keeps a small copy of each.
#[derive(Clone, Debug, Default)]
pub struct Lesson {
    pub(super) shots: Vec<Shot>,
}

#[derive(Clone, Debug)]
pub(super) struct Shot {
    pub(super) picture: Picture<'static>,
    /// The box that the object was said to be in.
    pub(super) region: Option<Region>,
    /// The size of the photo, and how many of its pixels make one here.
    pub(super) photo: Region,
    pub(super) scale: f64,
}

impl Lesson {
    /// Adds the next view. `region` is a box, tight or loose, that the object is in.
    ///
    /// Fails if the box is outside the picture, or there are already [`MAX_VIEWS`].
    pub fn show(&mut self, picture: &Picture<'_>, region: Option<Region>) -> Result<()> {
        Self::check_count(self.len() + 1)?;
        let photo = picture.frame();
        let region = region.map(|region| picture.clip(region)).transpose()?;
        let around = |region: Region| {
            let rim = 0.2 * region.area().sqrt();
            centred(region, region.width() + rim, region.height() + rim).intersection(photo)
        };
        let kept = region.and_then(around).unwrap_or(photo);
        if kept.width().min(kept.height()) < 16.0 {
            return Err(Error::Input("the object is too small to learn: it needs 16 pixels a side".into()));
        }
        let scale = (kept.width().max(kept.height()) / SIDE).max(1.0);
        let [width, height] = [kept.width(), kept.height()].map(|side| (side / scale).round() as usize);
        let picture = picture.resample(kept, width, height);
        let region = region.map(|region| region.carried(kept, picture.frame()));
        self.shots.push(Shot { picture, region, photo, scale });
        Ok(())
    }

    /// A turn of renders of `mesh`, from `elevation` degrees above it or else 15, and their azimuths. The mesh's
    /// front is towards +Z, and +Y is up. Fails unless the elevation is from -90 to 90.
    pub fn of_mesh(mesh: &Mesh, elevation: Option<f64>) -> Result<(Self, Marks)> {
        const VIEWS: usize = 36;
        let elevation = elevation.unwrap_or(15.0);
        if !(-90.0..=90.0).contains(&elevation) {
            return Err(Error::Input(format!("the elevation is {elevation}, which is not between -90 and 90")));
        }
        let (mut lesson, mut marks) = (Self::default(), Marks::default());
        for azimuth in (0..VIEWS).map(|view| Azimuth::nth(view, VIEWS)) {
            let (picture, _) = mesh.view(Camera::new(azimuth, elevation), [255; 3], 224, 224);
            lesson.show(&picture, None)?;
            marks.azimuths.push(Some(azimuth));
        }
        Ok((lesson, marks))
    }

    /// Adds all of another lesson's views after its own. Fails past [`MAX_VIEWS`].
    pub fn append(&mut self, mut other: Self) -> Result<()> {
        Self::check_count(self.len() + other.len())?;
        self.shots.append(&mut other.shots);
        Ok(())
    }

    /// Fails if `count` views are more than a lesson takes.
    pub fn check_count(count: usize) -> Result<()> {
        if count > MAX_VIEWS {
            return Err(Error::Input(format!("an object is taught from at most {MAX_VIEWS} views")));
        }
        Ok(())
    }

    /// Its copy of each view.
    pub fn pictures(&self) -> impl Iterator<Item = &Picture<'static>> {
        self.shots.iter().map(|shot| &shot.picture)
    }

    /// How many views it has.
    pub fn len(&self) -> usize {
        self.shots.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.shots.is_empty()
    }
}
