//! Following a taught object: a fine match near where it was, and a part of the sweep each frame.

use super::steady::closed;
use crate::model::taught::TaughtObject;
use crate::recognise::taught::search::{LEVELS, Sighting};
use crate::{Model, Picture, Region};

/// What the object being followed is allowed over a newcomer, and over the threshold.
const LOYALTY: f32 = 0.06;

/// How long a run of blurred frames takes to halve its lead.
const SCORE_HALF_LIFE_MS: f64 = 200.0;

/// For how many frames a doubt holds.
const FRAMES_A_DOUBT: usize = 8;

#[derive(Clone, Debug, Default)]
pub(super) struct Own {
    /// The best match so far, good enough or not. Its score is smoothed.
    pub(super) sighting: Option<Sighting>,
    /// Whether that is good enough.
    pub(super) held: bool,
    /// What was last taken off its score for looking like something else, and at which frame.
    doubt: Option<(f32, usize)>,
    frames: usize,
}

impl Own {
    /// Moves on to the next frame. The first is searched whole, or within `region`.
    pub(super) fn step(
        &mut self,
        Model { taught, features, .. }: &Model,
        picture: &Picture<'_>,
        region: Option<Region>,
        elapsed_ms: f64,
        wanted: impl Fn(&TaughtObject) -> bool + Copy,
    ) {
        self.frames += 1;
        let Some(before) = self.sighting.take().filter(|before| before.object < taught.objects.len()) else {
            let mut sightings = taught.find(picture, region, wanted);
            taught.vet(features, picture, &mut sightings);
            self.sighting = sightings.into_iter().next();
            self.held = self.sighting.as_ref().is_some_and(|best| best.margin() >= 0.0);
            return;
        };
        let frame = picture.frame();
        let mut best = taught.follow(picture, frame, before.object, before.window, 0.05);
        let slipping = best.score - self.doubt.map_or(0.0, |(doubt, _)| doubt) < before.score - LOYALTY;
        // Steps of three visit every size, and soon come near any.
        let leads = taught.sweep(picture, frame, self.frames * 3 % LEVELS, wanted);
        let lead = leads.into_iter().max_by(|a, b| a.score.total_cmp(&b.score));
        let rival = match lead.filter(|lead| lead.score > best.score - 0.1) {
            Some(lead) if !(self.held && slipping) => Some((lead.object, lead.window)),
            _ => slipping.then_some((best.object, best.window)),
        };
        if let Some(rival) = rival.map(|(object, window)| taught.follow(picture, frame, object, window, 0.1)) {
            let margin = if self.held && rival.object != best.object { LOYALTY } else { 0.0 };
            if rival.score > best.score + margin {
                best = rival;
            }
        }
        // The network's opinion costs as much as the rest of a frame, so it is kept while the object stays put.
        let stayed = best.object == before.object && best.window.overlap(before.window) > 0.5;
        self.doubt = self.doubt.filter(|(_, asked)| stayed && self.frames < asked + FRAMES_A_DOUBT);
        if self.doubt.is_none() && best.margin() > -LOYALTY {
            self.doubt = Some((taught.doubt(features, picture, &best), self.frames));
        }
        best.score -= self.doubt.map_or(0.0, |(doubt, _)| doubt);
        let loyal = self.held && best.object == before.object;
        if loyal {
            best.score = before.score + (best.score - before.score) * closed(elapsed_ms, SCORE_HALF_LIFE_MS) as f32;
        }
        self.held = best.margin() + if loyal { LOYALTY } else { 0.0 } >= 0.0;
        self.sighting = Some(best);
    }
}
