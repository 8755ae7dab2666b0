//! What the network is told of a pair: a row of numbers for each followed patch and each match.
//!
//! None of them changes with a shift, a scale or a gain in brightness. Mirroring both photos only
//! negates some, and swapping the photos only exchanges the two [`Way`]s.

use super::align::Alignment;
use super::flow::{CELL, Flow, GRID, Motion, Node, SIDE, Texture, nearest_node};

/// Numbers for a point. The first [`POINT_ODD`] change sign in a mirror.
pub(super) const POINT: usize = 48;
const POINT_ODD: usize = 18;
/// Numbers for a way as a whole. The first [`SUMMARY_ODD`] change sign in a mirror.
pub(super) const SUMMARY: usize = 16;
const SUMMARY_ODD: usize = 3;
/// What 1 is stored as.
const UNIT: f32 = 32.0;
/// The most SIFT matches that are shown to the network.
const MOST_MATCHES: usize = 40;

/// The evidence from one photo to the other.
#[derive(Clone, Debug)]
pub(super) struct Way {
    pub(super) points: Vec<[i8; POINT]>,
    summary: [i8; SUMMARY],
}

fn pack<const N: usize>(odd: &[f32], even: &[f32]) -> [i8; N] {
    let mut packed = [0; N];
    packed.iter_mut().zip(odd.iter().chain(even)).for_each(|(slot, value)| {
        *slot = ((value * UNIT + 0.5f32.copysign(*value)) as i8).max(-127);
    });
    packed
}

fn unpack<const N: usize>(packed: &[i8; N], odd: usize, mirrored: bool) -> [f32; N] {
    std::array::from_fn(|at| f32::from(packed[at]) * if mirrored && at < odd { -1.0 / UNIT } else { 1.0 / UNIT })
}

impl Way {
    /// From the first photo to the second, and back.
    pub(super) fn both(alignment: &Alignment) -> [Self; 2] {
        [0, 1].map(|side| Self::new(alignment, side))
    }

    fn new(alignment: &Alignment, side: usize) -> Self {
        let overlay = &alignment.overlay;
        let flow = &overlay.flows[side];
        let step = alignment.matches.len().div_ceil(MOST_MATCHES).max(1);
        let matches: Vec<Node> = (alignment.matches.iter().step_by(step))
            .map(|one| {
                let ends = [overlay.in_window(0, one.from), overlay.in_window(1, one.to)];
                let shift = [0, 1].map(|axis| ends[1 - side][axis] - ends[side][axis]);
                Node { at: ends[side], shift, likeness: 1.0, ..Node::default() }
            })
            .collect();
        let scene = Scene::new(
            flow,
            [&overlay.textures[side], &overlay.textures[1 - side]],
            if side == 0 { overlay.motion } else { overlay.motion.reversed() },
        );
        let support = (alignment.matches.len() as f32).ln_1p() / 2.0;
        let patches = flow.nodes().map(|node| scene.describe(node, 0.0));
        let points = patches.chain(matches.iter().map(|node| scene.describe(node, support))).collect();

        let odd: [f32; SUMMARY_ODD] = [10.0 * scene.motion.tilt, scene.lopsided[0], scene.bulge];
        let even = [
            5.0 * scene.motion.growth,
            scene.lopsided[1],
            4.0 * flow.agreement(),
            support,
            (alignment.candidates.len() as f32).ln_1p() / 2.0,
            flow.nodes().count() as f32 / 100.0,
            scene.spread[0] / 8.0,
            scene.spread[1] / 8.0,
            scene.unrest.ln_1p(),
        ];
        Self { points, summary: pack(&odd, &even) }
    }

    pub(super) fn point(&self, index: usize, mirrored: bool) -> [f32; POINT] {
        unpack(&self.points[index], POINT_ODD, mirrored)
    }

    pub(super) fn summary(&self, mirrored: bool) -> [f32; SUMMARY] {
        unpack(&self.summary, SUMMARY_ODD, mirrored)
    }
}

/// What each point is measured against.
struct Scene<'a> {
    flow: &'a Flow,
    textures: [&'a Texture; 2],
    motion: Motion,
    /// The mean and the standard deviation of the patches' places.
    centre: [f32; 2],
    spread: [f32; 2],
    /// Where the trusted patches lie among all of them, which tells the hidden side.
    lopsided: [f32; 2],
    /// How much further across the middle moves than the sides.
    bulge: f32,
    /// The mean size of the shifts across that depth accounts for.
    unrest: f32,
    /// The ratio of the two windows' brightness where they match.
    gain: f32,
}

impl<'a> Scene<'a> {
    fn new(flow: &'a Flow, textures: [&'a Texture; 2], motion: Motion) -> Self {
        let mean = |weight: fn(&Node) -> f32, part: &dyn Fn(&Node) -> f32| {
            flow.nodes().map(|node| weight(node) * part(node)).sum::<f32>()
                / (flow.nodes().map(weight).sum::<f32>() + 1e-3)
        };
        let centre = [0, 1].map(|axis| mean(|_| 1.0, &|node| node.at[axis]));
        let spread = [0, 1].map(|axis| mean(|_| 1.0, &|node| (node.at[axis] - centre[axis]).powi(2)).sqrt().max(2.0));
        let place = |node: &Node, axis: usize| (node.at[axis] - centre[axis]) / spread[axis];
        let across = |node: &Node| relative(node, motion)[0];
        let light =
            |side: usize, at: fn(&Node) -> usize| mean(Node::trust, &|node| textures[side].colours[at(node)][0]) + 0.01;
        Self {
            lopsided: [0, 1].map(|axis| 2.0 * mean(Node::trust, &|node| place(node, axis))),
            bulge: -10.0 * mean(Node::trust, &|node| across(node) * place(node, 0).powi(2)) / spread[0],
            unrest: mean(Node::trust, &|node| across(node).abs()),
            gain: light(0, |node| nearest_node(node.at)) / light(1, Node::target),
            flow,
            textures,
            motion,
            centre,
            spread,
        }
    }

    /// `support` is 0 for a patch. For a SIFT match it grows with the number that agree with it.
    fn describe(&self, node: &Node, support: f32) -> [i8; POINT] {
        let (index, target) = (nearest_node(node.at), node.target());
        let [x, y] = [0, 1].map(|axis| (node.at[axis] - self.centre[axis]) / self.spread[axis]);
        let [across, down] = relative(node, self.motion);
        let off_line = down - self.motion.tilt * node.middle()[0];
        let lever = node.middle()[0] - self.centre[0];
        let rise = down - self.motion.tilt * self.centre[0];
        let [stretch, lift, bend, rough] = self.differences(index, 0);
        let [shear, squash, _, rough_down] = self.differences(index, 1);
        let outline = self.outline(node);
        let (here, there) =
            (self.textures[0].colours[index], self.textures[1].colours[target].map(|part| part * self.gain));
        let level = here[0] + there[0] + 0.3;
        let soft = |value: f32| value / (1.0 + 0.25 * value.abs());
        let odd: [f32; POINT_ODD] = [
            x,
            soft(8.0 * across / self.spread[0]),
            soft(8.0 * across / self.spread[0] * (1.0 - x * x) / (1.0 + 0.3 * x * x)),
            10.0 * self.motion.tilt,
            soft(10.0 * rise * lever / (lever * lever + 30.0)),
            soft(6.0 * lift),
            soft(6.0 * shear),
            soft(bend * self.spread[0] * 4.0),
            soft(4.0 * (stretch - self.motion.growth) * x),
            3.0 * node.sharpness[2],
            soft(node.rival[0] / 4.0),
            outline.place * 1.5,
            soft(5.0 * outline.swing),
            soft(5.0 * outline.swing_between),
            outline.seen[1] - outline.seen[0],
            soft(outline.slip / 2.0),
            self.lopsided[0],
            self.bulge,
        ];
        let even: [f32; POINT - POINT_ODD] = [
            y,
            soft(rise),
            soft(off_line),
            off_line.abs().ln_1p(),
            across.abs().ln_1p(),
            soft(6.0 * (stretch - self.motion.growth)),
            soft(6.0 * (squash - self.motion.growth)),
            (rough + rough_down).ln_1p(),
            3.0 * node.likeness - 1.5,
            3.0 * node.trust(),
            2.0 * node.margin,
            node.round_trip.ln_1p(),
            2.0 * node.sharpness[0],
            2.0 * node.sharpness[1],
            soft(node.rival[1].abs() / 3.0),
            8.0 * node.rival[2],
            2.0 * self.textures[0].strength(index) - 1.0,
            2.0 * self.textures[1].strength(target) - 1.0,
            support,
            here[0] - 1.0,
            soft(10.0 * (there[0] - here[0]).abs() / level),
            soft(30.0 * ((there[1] - here[1]).abs() + (there[2] - here[2]).abs()) / level),
            outline.place.abs() * 2.0 - 1.0,
            outline.radius / 10.0 - 1.5,
            soft(6.0 * outline.widening),
            outline.seen[0] + outline.seen[1],
            (self.spread[0] / self.spread[1]).ln() * 2.0,
            self.lopsided[1],
            self.unrest.ln_1p(),
            5.0 * self.motion.growth,
        ];
        pack(&odd, &even)
    }

    /// Along `axis` at a node: the slopes of the shift across and down, the curvature of the shift
    /// across, and how far the node is from the mean of its neighbours.
    fn differences(&self, index: usize, axis: usize) -> [f32; 4] {
        let Some(here) = self.flow.0[index] else { return [0.0; 4] };
        let (place, stride) = [(index % GRID, 1), (index / GRID, GRID)][axis];
        let sides = [(place > 0).then(|| index - stride), (place + 1 < GRID).then_some(index + stride)];
        let [before, after] = sides.map(|side| side.and_then(|index| self.flow.0[index]));
        let (first, last) = (before.unwrap_or(here), after.unwrap_or(here));
        let run = (last.at[axis] - first.at[axis]).max(1.0);
        let [across, down] = [0, 1].map(|part| (last.shift[part] - first.shift[part]) / run);
        let [bend, sag] = [0, 1].map(|part| first.shift[part] + last.shift[part] - 2.0 * here.shift[part]);
        [across, down, bend / (CELL * CELL) as f32, bend.abs() + sag.abs()]
    }

    fn outline(&self, node: &Node) -> Outline {
        let span = |side: usize, y: f32| self.textures[side].spans[((y + SIDE as f32 / 2.0) as usize).min(SIDE - 1)];
        let Some(from) = span(0, node.at[1]) else { return Outline::default() };
        let to = span(1, node.at[1] + node.shift[1]).unwrap_or(from);
        let radius = |[left, right]: [f32; 2]| (right - left) / 2.0 + 0.5;
        let place = |x: f32, span: [f32; 2]| ((x - (span[0] + span[1]) / 2.0) / radius(span)).clamp(-1.0, 1.0);
        let angle = |x: f32, span: [f32; 2]| (0.97 * place(x, span)).asin();
        let ends = from.map(|x| self.flow.0[nearest_node([x, node.at[1]])].unwrap_or_default());
        let seen = ends.map(|end| 2.0 * end.trust());
        let moved = |end: &Node| end.shift[0] - self.motion.growth * (end.at[0] - node.at[0]);
        let prior = self.motion.shift[0] + self.motion.growth * node.at[0];
        let carried =
            (seen[0] * moved(&ends[0]) + seen[1] * moved(&ends[1]) + 0.02 * prior) / (seen[0] + seen[1] + 0.02);
        let (start, end) = (node.at[0], node.at[0] + node.shift[0]);
        Outline {
            place: place(start, from),
            radius: radius(from),
            widening: (radius(to) / radius(from)).ln() - self.motion.growth,
            swing: angle(end - carried, from) - angle(start, from),
            swing_between: angle(end, to) - angle(start, from),
            slip: carried - prior,
            seen,
        }
    }
}

/// A node's shift, less the shift and growth of the whole.
fn relative(node: &Node, motion: Motion) -> [f32; 2] {
    [0, 1].map(|axis| node.shift[axis] - motion.shift[axis] - motion.growth * node.middle()[axis])
}

/// A point against the silhouette in its row. A round object's silhouette stays while its marks slide.
#[derive(Default)]
struct Outline {
    /// From -1 at the left end to 1 at the right.
    place: f32,
    radius: f32,
    /// The log of the change in the row's width.
    widening: f32,
    /// The turn in radians, were the row a circle that moves as the flow at its ends does.
    swing: f32,
    /// The same, were it a circle between each photo's own ends.
    swing_between: f32,
    /// How far across the ends move.
    slip: f32,
    /// The trust in the flow at each end.
    seen: [f32; 2],
}
