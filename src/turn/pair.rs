//! Two views compared once, for any method to answer from.

use super::align::Alignment;
use super::answer::tenths;
use super::evidence::Way;
use super::network::{Belief, read};
use super::paper::{Bunches, kept_matches};
use super::view::View;
use super::{Drawing, Link, Method, Reason, Turn, Weights};
use crate::Region;

/// Past these log odds of being unrelated, the answer is null.
const UNRELATED: f32 = -0.5;
/// So it is past this uncertainty, which is all that the flow can follow.
const VAGUE_DEGREES: f32 = 50.0;
/// The flow is sure under these log odds, and this uncertainty in degrees.
const SURE: (f32, f32) = (-2.0, 10.0);

pub(super) struct Pair<'a> {
    pub(super) weights: &'a Weights,
    /// In an order of their own, so that giving the photos the other way round changes nothing but the sign.
    views: [&'a View; 2],
    swapped: bool,
    /// `None` if a view is blank.
    alignment: Option<Alignment>,
    /// Of the turn in the caller's order.
    pub(super) belief: Option<Belief>,
}

impl<'a> Pair<'a> {
    pub(super) fn new(weights: &'a Weights, [first, second]: [&'a View; 2]) -> Self {
        let key = |view: &'a View| (view.picture.width(), view.picture.pixels());
        let swapped = key(first) > key(second);
        let views = if swapped { [second, first] } else { [first, second] };
        let alignment = Alignment::new(views);
        let belief = alignment.as_ref().map(|alignment| {
            let mut ways = Way::both(alignment);
            ways.rotate_left(swapped.into());
            weights.network.believe(&ways)
        });
        Self { weights, views, swapped, alignment, belief }
    }

    /// The default method's turn and uncertainty.
    pub(super) fn by_flow(&self) -> Result<(f32, f32), Reason> {
        match &self.belief {
            None => Err(Reason::NothingToFollow),
            Some(belief) if belief.unrelated > UNRELATED => Err(Reason::TooLittleInCommon),
            Some(belief) => {
                Some(read(&belief.turns)).filter(|read| read.1 <= VAGUE_DEGREES).ok_or(Reason::TooLittleInCommon)
            }
        }
    }

    /// Whether the flow is sure of a turn under `degrees`.
    pub(super) fn is_sure(&self, degrees: f32) -> bool {
        self.belief.as_ref().is_some_and(|belief| belief.unrelated < SURE.0)
            && self.by_flow().is_ok_and(|(turn, uncertainty)| turn.abs() < degrees && uncertainty < SURE.1)
    }

    /// In the caller's order.
    pub(super) fn views(&self) -> [&'a View; 2] {
        [self.swapped, !self.swapped].map(|second| self.views[usize::from(second)])
    }

    /// Where `region` of the caller's photo on `side` is in the other photo, by the windows of the flow.
    pub(super) fn carried(&self, region: Region, side: usize) -> Option<Region> {
        let windows = self.alignment.as_ref()?.overlay.windows;
        let from = side ^ usize::from(self.swapped);
        let [from, to] = [from, 1 - from].map(|side| self.views[side].region_in_photo(windows[side]));
        Some(region.carried(from, to))
    }

    /// The paper has no test for unrelated photos, so every method borrows the network's.
    pub(super) fn answer(&self, method: Method, drawing: bool) -> Turn {
        let estimate = self.by_flow().and_then(|flow| match (method, &self.alignment) {
            (Method::Flow, _) | (_, None) => Ok(flow),
            (_, Some(alignment)) => {
                let regressed = self.weights.regressors.estimate(method, self.views, alignment);
                let (turn, uncertainty) = regressed.ok_or(Reason::TooFewMatches)?;
                Ok((if self.swapped { -turn } else { turn }, uncertainty))
            }
        });
        Turn { drawing: drawing.then(|| self.drawing(method)), ..estimate.map_or_else(Turn::null, Turn::of) }
    }

    fn drawing(&self, method: Method) -> Drawing {
        let Some(alignment) = &self.alignment else { return Drawing::default() };
        let link = |places: [[f32; 2]; 2], cluster| {
            let mut ends = [0, 1].map(|side| self.views[side].in_photo(places[side]).map(tenths));
            ends.rotate_left(self.swapped.into());
            Link { first: ends[0], second: ends[1], cluster }
        };
        let (overlay, matches) = (&alignment.overlay, kept_matches(method, self.views, alignment));
        let bunches = Bunches::new(&matches);
        let patches = overlay.flows[0].nodes().filter(|node| node.trust() > 0.25).map(|node| {
            let places = [node.at, [0, 1].map(|axis| node.at[axis] + node.shift[axis])];
            link([0, 1].map(|side| overlay.in_picture(side, places[side]).map(|at| at as f32)), None)
        });
        Drawing {
            matches: (matches.iter().enumerate())
                .map(|(at, one)| link([one.from, one.to], bunches.as_ref().map(|bunches| bunches.members[at])))
                .collect(),
            clusters: bunches.iter().flat_map(|bunches| bunches.centres).map(|centre| link(centre, None)).collect(),
            flow: patches.collect(),
        }
    }
}
