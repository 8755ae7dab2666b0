//! Teaching a model one's own object, from one turn of it or from a photo.
//!
//! ```no_run
//! use viewfold::dataset::{photos_in, read_photo};
//! use viewfold::teach::{Lesson, Marks};
//!
//! let mut lesson = Lesson::default();
//! for path in photos_in("kettle")? {
//!     lesson.show(&read_photo(path)?, None)?;
//! }
//! let mut model = viewfold::Model::default_model();
//! let course = model.teach("kettle", &lesson, &Marks::default())?;
//! println!("the last view is at {:?}", course.azimuths.last());
//! # Ok::<(), viewfold::Error>(())
//! ```

mod angles;
mod cutout;
mod describe;
mod fit;
mod flow;
mod lesson;
mod object;
mod pooled;
mod study;

pub use angles::{Course, Direction, Marks};
pub use lesson::{Lesson, MAX_VIEWS};
use study::Study;

use crate::model::taught::Gist;
pub use crate::model::taught::{MAX_OBJECTS, TaughtObject};
use crate::recognise::taught::gist;
use crate::{Azimuth, Error, Hints, Model, Picture, Region, Result};

/// The fewest views that make a turn.
const FEWEST_VIEWS: usize = 4;

impl Model {
    /// Learns an object from one turn of it, in closed form, and adds it under `name`. Objects of
    /// one name make a category. Returns the azimuth that each view was taken to have.
    ///
    /// Fails, changing nothing, on a bad name or mark, on under 4 views, on views of different
    /// things, or past [`MAX_OBJECTS`].
    pub fn teach(&mut self, name: &str, lesson: &Lesson, marks: &Marks) -> Result<Course> {
        let (object, course) = self.learn(name, lesson, marks)?;
        self.attach(object)?;
        Ok(course)
    }

    /// As [`Self::teach`], but gives the object instead of adding it.
    pub fn learn(&self, name: &str, lesson: &Lesson, marks: &Marks) -> Result<(TaughtObject, Course)> {
        let name = object::checked_name(name)?;
        if lesson.len() < FEWEST_VIEWS {
            return Err(Error::Input(format!(
                "a turn needs at least {FEWEST_VIEWS} views, not {}: from fewer, add the object without its angle",
                lesson.len()
            )));
        }
        let pins = marks.pins(lesson.len())?;
        let study = Study::of(self, lesson)?;
        let course = angles::course(&study, marks, &pins);

        let chosen = spread(&course.azimuths, 4.9);
        let (views, azimuths) = study.filled_in(&chosen, &course.azimuths);
        let shown = chosen.iter().map(|&at| course.azimuths[at]).collect();
        let mut object = fit::turning(name, study.grid, &views, &azimuths, shown);
        let snapshot = |at: usize| study.snapshot(at, course.azimuths[at], 96.0);
        object.snapshots = spread(&course.azimuths, 9.9).into_iter().map(snapshot).collect();
        // Whoever gives every angle has vouched for the views.
        if pins.len() < lesson.len() {
            self.check_alike(&object)?;
        }
        Ok((object, course))
    }

    /// Adds the object in one photo under `name`, for recognition and without retraining. Of the
    /// `hints`, the box and the depth map are used.
    ///
    /// A model that [can add by style](Self::can_add_by_style) does, which also gives the object an
    /// azimuth. Any other keeps a [glance](Self::glance) at it among its taught objects.
    ///
    /// Fails, changing nothing, on a bad name or box, on a blank photo, or past [`MAX_OBJECTS`].
    pub fn add(&mut self, name: &str, picture: &Picture<'_>, hints: Hints<'_>) -> Result<()> {
        if self.can_add_by_style() {
            return self.add_by_style(picture, hints, object::checked_name(name)?, None);
        }
        self.attach(self.glance(name, picture, hints.region)?)
    }

    /// The object in one photo, or in `region` of it. It has no azimuth.
    pub fn glance(&self, name: &str, picture: &Picture<'_>, region: Option<Region>) -> Result<TaughtObject> {
        let (name, mut lesson) = (object::checked_name(name)?, Lesson::default());
        lesson.show(picture, region)?;
        let study = Study::of(self, &lesson)?;
        // Most things look from the other side much as they do in a mirror.
        let views = [study.stage(0), study.stage(0).mirrored()].map(|stage| stage.describe(&study.backdrops));
        let snapshots = vec![study.snapshot(0, Azimuth::default(), 224.0)];
        Ok(TaughtObject { snapshots, ..fit::still(name, study.grid, &views) })
    }

    /// The objects that it has been taught, oldest first.
    pub fn taught(&self) -> &[TaughtObject] {
        &self.taught.objects
    }

    /// Adds an object that any model was taught, unless it has that very one. A name that it knows
    /// in another letter case joins that category. Fails past [`MAX_OBJECTS`].
    pub fn attach(&mut self, mut object: TaughtObject) -> Result<()> {
        if let Ok(known) = self.category_named(object.name()) {
            object.category = known.into();
        }
        if !self.taught.objects.contains(&object) {
            if self.taught.objects.len() >= MAX_OBJECTS {
                return Err(Error::Input(format!("a model holds at most {MAX_OBJECTS} taught objects")));
            }
            let (gists, object_at) = (self.gists_of(&object), self.taught.objects.len());
            self.taught.gists.extend(gists.into_iter().map(|values| Gist { object: object_at, values }));
            self.taught.objects.push(object);
        }
        Ok(())
    }

    /// The gists of a few of the object's pictures, evenly round it. None without a network.
    fn gists_of(&self, object: &TaughtObject) -> Vec<Vec<f32>> {
        const MOST: usize = 6;
        let pictures = if self.features.learned.is_some() { object.pictures() } else { Vec::new() };
        let count = pictures.len().min(MOST);
        let spaced = (0..count).map(|at| &pictures[at * pictures.len() / count].1);
        spaced.map(|picture| gist::at(&self.features, picture, picture.frame().grown(-1.0 / 12.0))).collect()
    }

    /// Fails if the object's pictures are of different things, which would match almost anything.
    fn check_alike(&self, object: &TaughtObject) -> Result<()> {
        let gists = self.gists_of(object);
        let mut cosines: Vec<f32> = gists.array_windows().map(|[one, next]| gist::likeness(one, next)).collect();
        cosines.sort_by(f32::total_cmp);
        // Neighbours are less alike where there are few.
        let least = if gists.len() < 6 { 0.35 } else { 0.48 };
        if cosines.get(cosines.len() / 2).is_some_and(|median| *median < least) {
            return Err(Error::Input(
                "these views do not show one object: teach from one turn of it, or add each photo on its own".into(),
            ));
        }
        Ok(())
    }
}

/// The earliest views that are at least `degrees` apart, in order round the circle.
fn spread(azimuths: &[Azimuth], degrees: f64) -> Vec<usize> {
    let mut chosen: Vec<usize> = Vec::new();
    for (at, azimuth) in azimuths.iter().enumerate() {
        if chosen.iter().all(|&other| azimuths[other].distance(*azimuth) >= degrees) {
            chosen.push(at);
        }
    }
    chosen.sort_by(|&a, &b| azimuths[a].degrees().total_cmp(&azimuths[b].degrees()));
    chosen
}
