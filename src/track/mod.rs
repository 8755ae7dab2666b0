//! Following one object through the frames of a camera or a video.
//!
//! ```no_run
//! use viewfold::{Model, dataset, track::Tracker};
//!
//! let (model, mut tracker) = (Model::default_model(), Tracker::default());
//! for (index, path) in dataset::photos_in("frames")?.iter().enumerate() {
//!     let prediction = tracker.track(&model, &dataset::read_photo(path)?, index as f64 * 100.0)?;
//!     println!("{:?}", prediction.azimuth);
//! }
//! # Ok::<(), viewfold::Error>(())
//! ```

mod belief;
mod known;
mod own;
mod steady;

use belief::Belief;
use known::Known;
use own::Own;

use crate::model::Head;
use crate::model::photo::Calibration;
use crate::model::taught::TaughtObject;
use crate::recognise::ring::{Ring, STEPS};
use crate::recognise::taught::gist;
use crate::{Azimuth, Error, Hints, Model, Picture, Prediction, Region, Result};

/// After a gap this long, or a step back in time, what was seen before says nothing.
const FORGET_MS: f64 = 3000.0;

/// Answers each frame in the light of those before it, for a fraction of a still photo's work.
///
/// It keeps no frames. Give it one model throughout: with another, it starts afresh.
#[derive(Clone, Debug, Default)]
pub struct Tracker {
    category: Option<String>,
    /// Where the object is in the first frame.
    region: Option<Region>,
    state: Option<State>,
}

/// What one frame leaves for the next.
#[derive(Clone, Debug)]
struct State {
    time_ms: f64,
    frame: Region,
    /// How many categories and taught objects the model has.
    model: [usize; 2],
    /// Whether the first frame came with a box.
    boxed: bool,
    known: Option<Known>,
    own: Own,
    /// The head's latest answer, which is not renewed while a taught object is held.
    by_head: Option<Prediction>,
    /// The category and instance that `belief` is about.
    subject: Option<(String, Option<String>)>,
    belief: Belief,
    shown: Option<(Region, Option<Azimuth>)>,
}

impl Tracker {
    /// One that follows the object in `region` of the first frame, or else the main one. With a
    /// `category`, the answer is never null.
    pub fn new(region: Option<Region>, category: Option<&str>) -> Self {
        Self { category: category.map(Into::into), region, state: None }
    }

    /// The answer for the frame at `time_ms`, on any clock. Frames may be skipped, and change size.
    ///
    /// Fails if the time is not finite, the first box is outside the first frame, or the category
    /// is not the model's.
    pub fn track(&mut self, model: &Model, picture: &Picture<'_>, time_ms: f64) -> Result<Prediction> {
        if !time_ms.is_finite() {
            return Err(Error::Input(format!("{time_ms} is not a time")));
        }
        let category = self.category.as_deref().map(|name| model.category_named(name)).transpose()?;
        let region = self.region.map(|region| picture.clip(region)).transpose()?;
        let sizes = [model.head.categories().len(), model.taught.objects.len()];
        let recent = |state: &State| state.model == sizes && (0.0..FORGET_MS).contains(&(time_ms - state.time_ms));
        let mut state = self.state.take().filter(recent).unwrap_or_else(|| State {
            time_ms: time_ms - FORGET_MS,
            frame: picture.frame(),
            model: sizes,
            boxed: region.is_some(),
            known: None,
            own: Own::default(),
            by_head: None,
            subject: None,
            belief: Belief::default(),
            shown: None,
        });
        let elapsed_ms = time_ms - std::mem::replace(&mut state.time_ms, time_ms);
        state.resize(picture.frame());
        let mut prediction = state.observe(model, picture, Hints { region, category, depth: None }, elapsed_ms)?;
        state.filter(&mut prediction, elapsed_ms);
        (self.region, self.state) = (None, Some(state));
        Ok(prediction)
    }
}

impl State {
    /// Carries the boxes over to frames of another size.
    fn resize(&mut self, frame: Region) {
        let known = self.known.iter_mut().map(|known| &mut known.evidence.region);
        let own = self.own.sighting.iter_mut().map(|sighting| &mut sighting.window);
        for region in known.chain(own).chain(self.shown.iter_mut().map(|shown| &mut shown.0)) {
            *region = region.carried(self.frame, frame);
        }
        self.frame = frame;
    }

    /// What this frame shows, with its own azimuths.
    fn observe(
        &mut self,
        model: &Model,
        picture: &Picture<'_>,
        hints: Hints<'_>,
        elapsed_ms: f64,
    ) -> Result<Prediction> {
        let wanted = |object: &TaughtObject| hints.category.is_none_or(|name| name == object.name());
        if model.taught.objects.iter().any(wanted) {
            self.own.step(model, picture, hints.region, elapsed_ms, wanted);
        }
        let in_head = Hints { category: model.in_head(hints.category), ..hints };
        let by_head = match self.by_head.take() {
            Some(stale) if self.own.held => {
                self.known = None;
                stale
            }
            last => {
                self.ask_head(model, picture, in_head, elapsed_ms, last.is_some_and(|last| last.category.is_some()))?
            }
        };
        self.by_head = Some(by_head.clone());
        let (mut sightings, mut likely) = (Vec::from_iter(self.own.sighting.clone()), self.own.held);
        if !likely && model.taught.glanced().next().is_some() {
            let looked = self.known.as_ref().and_then(|known| known.gist.clone());
            let gist = looked.unwrap_or_else(|| gist::at(&model.features, picture, by_head.region));
            let count = sightings.len();
            model.taught.recall(&gist, by_head.region, wanted, &mut sightings);
            likely = sightings.len() > count;
        }
        Ok(model.answer_with_taught(by_head, &sightings, likely, hints.category, self.frame))
    }

    fn ask_head(
        &mut self,
        model: &Model,
        picture: &Picture<'_>,
        hints: Hints<'_>,
        elapsed_ms: f64,
        held: bool,
    ) -> Result<Prediction> {
        let Head::Photo(head) = &model.head else {
            // The paper's solvers do not refine a box, so one that was given stays where it is.
            let region = hints.region.or(self.shown.filter(|_| self.boxed).map(|shown| shown.0));
            return model.predict_by_head(picture, Hints { region, ..hints });
        };
        if self.known.as_mut().is_some_and(|known| !known.step(&model.features, head, picture, elapsed_ms, held)) {
            self.subject = None;
        }
        let known = self.known.get_or_insert_with(|| Known::new(&model.features, head, picture, hints.region));
        let calibration = if known.proposal.is_some() { &head.located } else { &head.boxed };
        // An answer that is on show needs less to stay, so that it does not blink.
        let threshold = calibration.threshold * if held { 0.7 } else { 1.0 };
        Ok(known.evidence.answer(head, &Calibration { threshold, ..calibration.clone() }, hints.category))
    }

    /// Replaces the frame's own box and azimuths with the filtered ones.
    fn filter(&mut self, prediction: &mut Prediction, elapsed_ms: f64) {
        let (region, shown) = self.shown.unwrap_or((prediction.region, None));
        let region = steady::region(region, prediction.region, elapsed_ms);
        prediction.region = region.rounded();
        self.belief.wait(elapsed_ms as f32);
        self.shown = Some((region, None));
        let (Some(category), Some(seen)) = (&prediction.category, prediction.azimuth) else { return };

        let subject = Some((category.clone(), prediction.instance.clone().filter(|_| self.own.held)));
        let fresh = std::mem::replace(&mut self.subject, subject) != self.subject;
        if fresh {
            self.belief = Belief::default();
        }
        let mut chances = [0.0; STEPS];
        chances.iter_mut().zip(&prediction.azimuths).for_each(|(chance, step)| *chance = step.probability as f32);
        self.belief.see(&Ring(chances), if fresh { FORGET_MS } else { elapsed_ms } as f32);
        let ring = if fresh { Ring(chances) } else { self.belief.ring() };
        let peak = ring.peak();
        // A taught object's own angle is finer than the filter's steps, so the filter only vets it.
        let target = if fresh || (self.own.held && seen.distance(peak) < 25.0) {
            seen
        } else {
            belief::caught_up(peak, &Ring(chances))
        };
        let azimuth = shown.map_or(target, |shown| steady::azimuth(shown, target, elapsed_ms));
        prediction.face(azimuth, &ring);
        self.shown = Some((region, Some(azimuth)));
    }
}
