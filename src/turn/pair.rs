//! Two views compared once, for any method to answer from.

use super::align::Alignment;
use super::answer::tenths;
use super::evidence::Way;
use super::network::{Belief, read};
use super::paper::{Bunches, kept_matches};
use super::view::View;
use super::{Drawing, Link, Method, Reason, Turn, Weights};

/// Past these log odds of being unrelated, the answer is null.
const UNRELATED: f32 = 0.0;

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
            Some(belief) => Ok(read(&belief.turns)),
        }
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

    pub(super) fn drawing(&self, method: Method) -> Drawing {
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
