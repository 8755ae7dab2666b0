//! How far an object has turned between two photos, whatever it is and even if it is half hidden.
//!
//! The method of Kouskouridas and Gasteratos ("Establishing Low Dimensional Manifolds for 3D Object
//! Pose Estimation") is here as they describe it, beside a more accurate default. `docs/turn.md`
//! has both, and their scores.
//!
//! ```no_run
//! use viewfold::{dataset::read_photo, turn};
//!
//! let answer = turn::between(&read_photo("before.jpg")?, &read_photo("after.jpg")?, turn::Options::default())?;
//! println!("{:?} degrees, give or take {:?}", answer.turn, answer.uncertainty);
//! # Ok::<(), viewfold::Error>(())
//! ```

mod align;
mod answer;
mod chain;
mod consensus;
mod evidence;
#[cfg(feature = "train")]
pub mod fit;
mod flow;
mod known;
mod network;
mod pair;
mod paper;
mod plane;
mod sift;
#[cfg(feature = "train")]
pub mod study;
mod view;
mod weights;

pub use answer::{Drawing, Link, Method, Reason, Turn};
pub use chain::{Chain, Turned};
use pair::Pair;
use view::View;
pub use weights::Weights;

use crate::{Error, Model, Picture, Region, Result};

/// What the caller knows about two photos, and what is wanted of them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// How the turn is estimated.
    pub method: Method,
    /// Where the object is in each photo. Without a box, it is whatever has detail or has moved.
    pub regions: [Option<Region>; 2],
    /// With [`Method::Flow`], its projectors follow what it knows past 30 degrees, all the way round.
    pub model: Option<&'a Model>,
    /// What the object is, among `model`'s categories.
    pub category: Option<&'a str>,
    /// Whether to fill in [`Turn::drawing`].
    pub drawing: bool,
}

/// The azimuth of the object in `second` less its azimuth in `first`, by the shipped weights.
///
/// Fails if a box is outside its photo, or the category is not the model's.
pub fn between(first: &Picture<'_>, second: &Picture<'_>, options: Options<'_>) -> Result<Turn> {
    Weights::shipped().between(first, second, options)
}

impl Weights {
    /// As [`between`], by these weights.
    pub fn between(&self, first: &Picture<'_>, second: &Picture<'_>, options: Options<'_>) -> Result<Turn> {
        let model = options.model.filter(|_| options.method == Method::Flow);
        if options.category.is_some() && model.is_none() {
            return Err(Error::Input("a category can be given only with a model and the flow method".into()));
        }
        let views = [View::new(first, options.regions[0])?, View::new(second, options.regions[1])?];
        let pair = Pair::new(self, views.each_ref());
        match model {
            Some(model) => known::answer(model, [first, second], &pair, options),
            None => Ok(pair.answer(options.method, options.drawing)),
        }
    }
}
