//! The turn since the first frame of a video, by chaining key frames.

use serde::{Deserialize, Serialize};

use super::answer::tenths;
use super::pair::Pair;
use super::view::View;
use super::{Reason, Weights};
use crate::{Azimuth, Picture, Region, Result};

/// A frame this far from every key frame becomes one. Each link adds an error, but a longer link adds more.
const LINK_DEGREES: f64 = 12.0;
/// The most drift that is made up for when a full turn closes.
const CLOSING_DEGREES: f64 = 50.0;
/// The most key frames kept. A full circle needs no more.
const MOST_KEYS: usize = 32;
/// After this many frames in a row that cannot be placed, counting goes on from the frame at hand.
const PATIENCE: u32 = 15;

/// How far a video's object has turned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Turned {
    /// Degrees since the first frame, with the sign of [`Turn::turn`](super::Turn::turn). It goes on past 360.
    pub turned: f64,
    /// The uncertainties of the links from the first frame, added in quadrature.
    pub uncertainty: f64,
    /// Why this frame could not be placed. `turned` is then the last that was known.
    pub reason: Option<Reason>,
    /// How many times the object was lost for good. What it turned meanwhile is not counted.
    pub gaps: u32,
}

#[derive(Clone, Debug)]
struct Key {
    view: View,
    turned: f64,
    uncertainty: f64,
}

/// Follows one object through a video.
///
/// Each frame is compared with the key frame nearest in angle, so the error does not grow while the
/// object rests or turns back, and a full turn closes on the first frame.
#[derive(Clone, Debug)]
pub struct Chain<'a> {
    weights: &'a Weights,
    keys: Vec<Key>,
    /// The latest frame that was placed, if it is not a key frame.
    latest: Option<Key>,
    state: Turned,
    misses: u32,
    /// Whether only the newest key frame is kept, which shows the drift that closing a loop hides.
    forgetful: bool,
}

impl Default for Chain<'_> {
    fn default() -> Self {
        Self::with(Weights::shipped(), false)
    }
}

impl<'a> Chain<'a> {
    /// A chain that starts at the first frame that it is given.
    pub fn new() -> Self {
        Self::default()
    }

    pub(super) fn with(weights: &'a Weights, forgetful: bool) -> Self {
        Self { weights, keys: Vec::new(), latest: None, state: Turned::default(), misses: 0, forgetful }
    }

    /// Places the next frame. `region` is the object's box, if that is known. Fails if it is outside the frame.
    pub fn push(&mut self, frame: &Picture<'_>, region: Option<Region>) -> Result<Turned> {
        let view = View::new(frame, region)?;
        let placed = self.place(&view);
        (self.state.reason, self.misses) = (placed.err(), if placed.is_ok() { 0 } else { self.misses + 1 });
        match placed {
            Ok((turned, uncertainty)) => {
                (self.state.turned, self.state.uncertainty) = (turned, uncertainty);
                self.keep(view);
            }
            Err(Reason::TooLittleInCommon) if self.misses >= PATIENCE => {
                self.keys.clear();
                (self.misses, self.state.gaps) = (0, self.state.gaps + 1);
                self.keep(view);
            }
            Err(_) => {}
        }
        Ok(Turned { turned: tenths(self.state.turned), uncertainty: tenths(self.state.uncertainty), ..self.state })
    }

    /// The turn from `key` to the last angle known, the shorter way round.
    fn past(&self, key: &Key) -> f64 {
        Azimuth::default().turned(key.turned).turn_to(Azimuth::default().turned(self.state.turned))
    }

    /// The frame's angle and uncertainty, from the nearest key frame or else from the frame before.
    fn place(&mut self, view: &View) -> std::result::Result<(f64, f64), Reason> {
        view.detail.ok_or(Reason::NothingToFollow)?;
        let by = |key: &Key, pair: &Pair<'_>| {
            let (turn, uncertainty) = pair.by_flow()?;
            Ok((self.state.turned - self.past(key) + f64::from(turn), key.uncertainty.hypot(uncertainty.into())))
        };
        let from = |key: &Key| by(key, &Pair::new(self.weights, [&key.view, view]));
        // Of the keys within a link, the surest is the fewest links from the start.
        let rank = |key: &Key| (self.past(key).abs().max(LINK_DEGREES), key.uncertainty);
        let nearest =
            self.keys.iter().min_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal));
        let Some(nearest) = nearest else { return Ok((0.0, 0.0)) };
        // Links drift, so the start of the turn may come round well before or after it is due.
        let earlier = self.keys.iter().filter(|key| {
            let other_lap = (key.turned - nearest.turned).abs() > 180.0;
            other_lap && key.uncertainty < nearest.uncertainty && self.past(key).abs() < CLOSING_DEGREES
        });
        if let Some(key) = earlier.min_by(|a, b| a.uncertainty.total_cmp(&b.uncertainty)) {
            let pair = Pair::new(self.weights, [&key.view, view]);
            if pair.is_sure(LINK_DEGREES as f32) {
                return by(key, &pair);
            }
        }
        let placed = from(nearest);
        let Some(latest) = self.latest.as_ref().filter(|_| placed.is_err()) else { return placed };
        let placed = from(latest)?;
        // The key frame no longer serves, perhaps since the light has changed. That frame replaces it.
        let stale = nearest.turned;
        self.keys.retain(|key| key.turned != stale);
        self.keys.extend(self.latest.take());
        Ok(placed)
    }

    fn keep(&mut self, view: View) {
        let key = Key { view, turned: self.state.turned, uncertainty: self.state.uncertainty };
        if self.keys.iter().any(|other| self.past(other).abs() < LINK_DEGREES) {
            self.latest = Some(key);
        } else {
            let excess = (self.keys.len() + 1).saturating_sub(if self.forgetful { 1 } else { MOST_KEYS });
            self.keys.drain(..excess);
            self.keys.push(key);
            self.latest = None;
        }
    }
}
