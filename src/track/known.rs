//! Following an object of one of the head's categories: one look a frame, and a search now and then.

use super::steady::closed;
use crate::features::Features;
use crate::model::photo::PhotoHead;
use crate::recognise::evidence::Evidence;
use crate::recognise::locate::Proposal;
use crate::recognise::taught::gist;
use crate::{Picture, Region};

/// How long the whole frame goes unsearched while an object is held, and while none is.
const HELD_MS: f64 = 1500.0;
const LOST_MS: f64 = 500.0;

/// However slowly frames come, this many get one look between two searches.
const FEWEST_LOOKS: usize = 7;

/// How fast the evidence for a category fades.
const CLUE_HALF_LIFE_MS: f64 = 250.0;

#[derive(Clone, Debug)]
pub(super) struct Known {
    /// The box to look at next, the latest look's scores, and the clues of the last few.
    pub(super) evidence: Evidence,
    /// What the locator said of this object, unless its box was given.
    pub(super) proposal: Option<Proposal>,
    /// The mean gist of the looks since the last search.
    pub(super) gist: Option<Vec<f32>>,
    /// Since the last search.
    looks: usize,
    unsearched_ms: f64,
}

impl Known {
    /// The object in `region`, or else the picture's main one.
    pub(super) fn new(features: &Features, head: &PhotoHead, picture: &Picture<'_>, region: Option<Region>) -> Self {
        let (evidence, proposal) = match region {
            Some(region) => (head.examine(features, picture, region), None),
            None => {
                let proposals = head.locator.propose(features, picture, false, head.beam[0]);
                let evidence = head.follow(features, picture, &proposals, false);
                let fit = |proposal: &Proposal| proposal.region.overlap(evidence.region);
                let proposal = proposals.into_iter().max_by(|a, b| fit(a).total_cmp(&fit(b)));
                (evidence, proposal)
            }
        };
        Self { evidence, proposal, gist: None, looks: 0, unsearched_ms: 0.0 }
    }

    /// Moves on to the next frame. `held` is whether the last was answered with a category.
    /// Returns whether it is still the same object.
    pub(super) fn step(
        &mut self,
        features: &Features,
        head: &PhotoHead,
        picture: &Picture<'_>,
        elapsed_ms: f64,
        held: bool,
    ) -> bool {
        self.looks += 1;
        self.unsearched_ms += elapsed_ms;
        let before = self.evidence.clone();
        let mut found = None;
        if self.looks > FEWEST_LOOKS && self.unsearched_ms >= if held { HELD_MS } else { LOST_MS } {
            (self.looks, self.unsearched_ms) = (0, 0.0);
            // The main object takes over from one that is lost, or that is a part of it.
            found = Some(Self::new(features, head, picture, None))
                .filter(|main| !held || main.evidence.region.overlap(before.region) > 0.2);
        }
        match found {
            Some(main) => *self = main,
            None => {
                // Looks from either side of the mirror make different mistakes, so they take turns.
                let (patch, mirror) = (features.patch(picture, before.region), self.looks % 2 == 1);
                let maps = features.maps(&if mirror { patch.mirrored() } else { patch });
                let look = head.read(&maps, picture.frame(), before.region, mirror);
                let mut gist = gist::of(&maps);
                fade(&mut gist, self.gist.iter().flatten(), elapsed_ms);
                self.gist = Some(gist);
                self.evidence = Evidence::pool(head, look.refined, &[look], self.proposal.as_ref());
            }
        }
        let same = self.evidence.region.overlap(before.region) > 0.2;
        if same {
            fade(self.evidence.clues.as_flattened_mut(), before.clues.as_flattened(), elapsed_ms);
            fade(&mut self.evidence.elevations, &before.elevations, elapsed_ms);
        }
        same
    }
}

/// Mixes into `now` what is left of `earlier`.
fn fade<'a>(now: &mut [f32], earlier: impl IntoIterator<Item = &'a f32>, elapsed_ms: f64) {
    let kept = 1.0 - closed(elapsed_ms, CLUE_HALF_LIFE_MS) as f32;
    now.iter_mut().zip(earlier).for_each(|(now, earlier)| *now += kept * (earlier - *now));
}
