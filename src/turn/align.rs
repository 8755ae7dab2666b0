//! Laying a window over the object in each photo, so that shift and scale drop out.

use super::consensus::by_epipolar_lines;
use super::flow::{self, CELL, Flow, Motion, SIDE, Texture};
use super::plane::Plane;
use super::sift::{self, Match};
use super::view::{View, extent, longest_side, sketch};
use crate::Region;

/// A first guess whose flow has this much agreement is not compared with others.
const GOOD_ENOUGH: f32 = 0.3;
/// This many matches that stay where they are, away from what changed, show that the camera stood still.
const FEWEST_STILL: usize = 12;

/// Carries a place in the first picture to `scale * place + shift` in the second.
#[derive(Clone, Copy, Debug)]
struct Placement {
    scale: f64,
    shift: [f64; 2],
}

fn centre(region: Region) -> [f64; 2] {
    [region.x() + region.width() / 2.0, region.y() + region.height() / 2.0]
}

fn square([x, y]: [f64; 2], side: f64) -> Option<Region> {
    Region::from_edges([x - side / 2.0, y - side / 2.0, x + side / 2.0, y + side / 2.0])
}

impl Placement {
    fn through(from: [f64; 2], to: [f64; 2], scale: f64) -> Self {
        Self { scale, shift: [0, 1].map(|axis| to[axis] - scale * from[axis]) }
    }

    /// A turn changes an object's width but hardly its height, so the scale is that of the heights.
    fn of_boxes(from: Region, to: Region) -> Self {
        Self::through(centre(from), centre(to), to.height() / from.height())
    }

    fn of_matches(matches: &[Match]) -> Option<Self> {
        let count = Some(matches.len() as f64).filter(|count| *count >= 5.0)?;
        let mean = |part: &dyn Fn(&Match) -> f32| matches.iter().map(|one| f64::from(part(one))).sum::<f64>() / count;
        let [from, to] = [[0, 1].map(|axis| mean(&|one| one.from[axis])), [0, 1].map(|axis| mean(&|one| one.to[axis]))];
        Some(Self::through(from, to, mean(&|one| one.growth.ln()).exp()))
    }

    fn carry(self, place: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| self.scale * place[axis] + self.shift[axis])
    }

    /// A square round each picture's box and the other's, as far as that is inside the picture.
    fn windows(self, [first, second]: [Region; 2], frames: [Region; 2]) -> Option<[Region; 2]> {
        let back = |region: Region| {
            let edges = region.edges();
            Region::from_edges([0, 1, 2, 3].map(|at| (edges[at] - self.shift[at % 2]) / self.scale))
        };
        let (a, b) = (first.edges(), back(second)?.edges());
        let both = Region::from_edges([a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])?;
        let both = both.intersection(frames[0].intersection(back(frames[1])?)?.grown(0.1))?;
        let side = longest_side(both) * 1.06;
        Some([square(centre(both), side)?, square(self.carry(centre(both)), side * self.scale)?])
    }
}

/// Two windows, and the flow from each to the other.
pub(super) struct Overlay {
    pub(super) windows: [Region; 2],
    pub(super) textures: [Texture; 2],
    pub(super) flows: [Flow; 2],
    pub(super) motion: Motion,
}

impl Overlay {
    pub(super) fn new(textures: [Texture; 2], windows: [Region; 2]) -> Self {
        let flows = flow::both_ways(textures.each_ref());
        Self { windows, textures, motion: Motion::fit(&flows), flows }
    }

    /// That of the better way, since the other may start from patches that are hidden.
    pub(super) fn agreement(&self) -> f32 {
        let [there, back] = self.flows.each_ref().map(Flow::agreement);
        (there + back + there.max(back)) / 3.0
    }

    /// A place in the window on `side`, in pixels of its picture.
    pub(super) fn in_picture(&self, side: usize, place: [f32; 2]) -> [f64; 2] {
        let window = self.windows[side];
        [0, 1].map(|axis| centre(window)[axis] + f64::from(place[axis]) * window.width() / SIDE as f64)
    }

    /// A place in the picture on `side`, in pixels from its window's centre.
    pub(super) fn in_window(&self, side: usize, place: [f32; 2]) -> [f32; 2] {
        let window = self.windows[side];
        [0, 1].map(|axis| ((f64::from(place[axis]) - centre(window)[axis]) * SIDE as f64 / window.width()) as f32)
    }

    /// The placement that would take out the shift and growth still in the flow, unless they are small.
    fn better(&self) -> Option<Placement> {
        let Motion { growth, shift, .. } = self.motion;
        let ends = [(0, -0.5), (1, 0.5)].map(|(side, share)| self.in_picture(side, shift.map(|part| part * share)));
        let scale = self.windows[1].width() / self.windows[0].width() * f64::from(growth.clamp(-0.5, 0.5)).exp();
        let large = growth.abs() > 0.08 || shift[0].abs() > 2.0 * CELL as f32 || shift[1].abs() > 3.0;
        large.then(|| Placement::through(ends[0], ends[1], scale))
    }
}

/// What two views have in common.
pub(super) struct Alignment {
    /// All SIFT matches, and those that agree with one turn.
    pub(super) candidates: Vec<Match>,
    pub(super) matches: Vec<Match>,
    pub(super) overlay: Overlay,
}

impl Alignment {
    /// Tries up to three placements: from the matches, the frames and the boxes round the detail.
    pub(super) fn new(views: [&View; 2]) -> Option<Self> {
        let frames = views.map(|view| view.picture.frame());
        let mut boxes = [views[0].detail?, views[1].detail?];
        let mut candidates = sift::matches(&views[0].keypoints, &views[1].keypoints);
        let change = Change::find(views, &candidates);
        if let Some(change) = &change {
            candidates.retain(|one| change.covers(one.from.map(f64::from)) && !is_still(one));
            boxes = [change.region; 2];
        }
        let matches = by_epipolar_lines(&candidates, longest_side(boxes[1]) as f32);

        let overlay = |windows: [Region; 2]| {
            let mut overlay =
                Overlay::new([0, 1].map(|side| Texture::new(&views[side].picture, windows[side])), windows);
            change.iter().for_each(|change| change.drop_backdrop(&mut overlay));
            overlay
        };
        let guesses = [
            Placement::of_matches(&matches),
            Some(Placement::of_boxes(frames[0], frames[1])),
            Some(Placement::of_boxes(boxes[0], boxes[1])),
        ];
        let mut tried: Vec<Overlay> = Vec::new();
        for windows in guesses.into_iter().flatten().filter_map(|guess| guess.windows(boxes, frames)) {
            let settled = |old: &Overlay| {
                old.agreement() > GOOD_ENOUGH || (0..2).all(|side| old.windows[side].overlap(windows[side]) > 0.88)
            };
            if !tried.iter().any(settled) {
                tried.push(overlay(windows));
            }
        }
        let best = |tried: Vec<Overlay>| tried.into_iter().max_by(|a, b| a.agreement().total_cmp(&b.agreement()));
        let first = best(tried)?;
        let second = first.better().and_then(|better| better.windows(boxes, frames)).map(overlay);
        Some(Self { candidates, matches, overlay: best([first].into_iter().chain(second).collect())? })
    }
}

fn is_still(one: &Match) -> bool {
    (0..2).all(|axis| (one.from[axis] - one.to[axis]).abs() < 0.75)
}

/// Where two photos from a camera that stood still differ. That is the object: the rest would outvote it.
struct Change {
    /// The difference in brightness, laid over `frame`.
    difference: Plane,
    frame: Region,
    region: Region,
}

impl Change {
    /// The least difference that is not noise.
    const THRESHOLD: f32 = 5.0;

    fn find(views: [&View; 2], matches: &[Match]) -> Option<Self> {
        let frame = views[0].picture.frame();
        let still: Vec<&Match> = matches.iter().filter(|one| is_still(one)).collect();
        if frame != views[1].picture.frame() || still.len() < FEWEST_STILL {
            return None;
        }
        let [first, second] = views.map(|view| sketch(&view.picture));
        let pixel = first.width as f32 / frame.width() as f32;
        let brightness = |plane: &Plane| {
            still.iter().map(|one| plane.between(one.from[0] * pixel, one.from[1] * pixel)).sum::<f32>() + 1.0
        };
        let gain = (brightness(&first) / brightness(&second)).sqrt();
        let difference = first.with(&second, |a, b| (a / gain - b * gain).abs()).blurred(1.2);
        let change = Self { region: extent(&difference, Self::THRESHOLD, frame)?, difference, frame };
        let outside = still.iter().filter(|one| !change.covers(one.from.map(f64::from))).count();
        // Something that merely covers part of the scene takes detail away. An object that turns keeps its own.
        let detail =
            [first, second].map(|plane| {
                let [across, down] =
                    plane.slopes().map(|slope| {
                        slope.with(&change.difference, |slope, difference| {
                            if difference > 2.0 * Self::THRESHOLD { slope.abs() } else { 0.0 }
                        })
                    });
                across.mean() + down.mean()
            });
        let kept = detail[0].min(detail[1]) > 0.6 * detail[0].max(detail[1]);
        (outside >= FEWEST_STILL && kept && longest_side(change.region) > 0.1 * longest_side(frame)).then_some(change)
    }

    fn covers(&self, [x, y]: [f64; 2]) -> bool {
        let pixel = self.difference.width as f64 / self.frame.width();
        self.difference.between((x * pixel - 0.5) as f32, (y * pixel - 0.5) as f32) > Self::THRESHOLD
    }

    fn drop_backdrop(&self, overlay: &mut Overlay) {
        for side in 0..2 {
            for index in 0..overlay.flows[side].0.len() {
                let node = overlay.flows[side].0[index];
                overlay.flows[side].0[index] = node.filter(|node| self.covers(overlay.in_picture(side, node.at)));
            }
        }
        overlay.motion = Motion::fit(&overlay.flows);
    }
}
