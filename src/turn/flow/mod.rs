//! Dense flow: where each patch of one window went in another.
//!
//! Every displacement in reach is tried, so outlines and faint marks are followed where SIFT finds
//! no keypoint, and a hidden part costs only its own nodes.

mod search;
mod texture;

use fearless_simd::{Level, dispatch};
use nalgebra::{Matrix3, Vector3};
use search::{Costs, PERFECT};
pub(super) use texture::Texture;

/// A window's side, in the pixels that flow is measured in.
pub(super) const SIDE: usize = 64;
/// The step between nodes. A node's patch is two steps wide.
pub(super) const CELL: usize = 4;
/// Nodes along a side.
pub(super) const GRID: usize = SIDE / CELL - 1;
/// The largest displacement across and down.
const REACH: [usize; 2] = [16, 8];
const COLUMNS: usize = 2 * REACH[0];
const ROWS: usize = 2 * REACH[1] + 1;
/// A patch of less [strength](Texture::strength) than this is not followed.
const PLAIN: f32 = 0.06;

/// One followed patch.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Node {
    /// Its centre, in pixels from the window's centre.
    pub(super) at: [f32; 2],
    /// How far it moved.
    pub(super) shift: [f32; 2],
    /// How alike it and its match are, up to 1.
    pub(super) likeness: f32,
    /// How far ahead of any other displacement the match is.
    pub(super) margin: f32,
    /// How fast the likeness falls off across, down and diagonally. On a straight edge it does not along the edge.
    pub(super) sharpness: [f32; 3],
    /// How far from its start the opposite flow brings it back.
    pub(super) round_trip: f32,
    /// The displacement that the patch alone likes best, less `shift`, and how much more alike it is there.
    pub(super) rival: [f32; 3],
}

impl Node {
    /// Halfway between where it was and where it went.
    pub(super) fn middle(&self) -> [f32; 2] {
        [0, 1].map(|axis| self.at[axis] + self.shift[axis] / 2.0)
    }

    /// The index of the node nearest to where it went.
    pub(super) fn target(&self) -> usize {
        nearest_node([0, 1].map(|axis| self.at[axis] + self.shift[axis]))
    }

    /// How much it is to be believed, from 0 to 1.
    pub(super) fn trust(&self) -> f32 {
        self.likeness.max(0.0).powi(2) / (1.0 + (self.round_trip / 1.5).powi(2))
    }
}

/// The index of the node nearest to a place, in pixels from the window's centre.
pub(super) fn nearest_node(place: [f32; 2]) -> usize {
    let [column, row] = place.map(|at| ((at / CELL as f32 + GRID as f32 / 2.0) as usize).min(GRID - 1));
    row * GRID + column
}

/// A node for each place of the grid, row by row, where there is something to follow.
#[derive(Clone, Debug)]
pub(super) struct Flow(pub(super) Vec<Option<Node>>);

/// The flow from each of two windows to the other.
pub(super) fn both_ways([first, second]: [&Texture; 2]) -> [Flow; 2] {
    let flows = [Flow::new(first, second), Flow::new(second, first)];
    [0, 1].map(|way| {
        let mut flow = flows[way].clone();
        for node in flow.0.iter_mut().flatten() {
            if let Some(back) = flows[1 - way].0[node.target()] {
                let [across, down] = [0, 1].map(|axis| node.shift[axis] + back.shift[axis]);
                node.round_trip = (across * across + down * down).sqrt();
            }
        }
        flow
    })
}

impl Flow {
    fn new(from: &Texture, to: &Texture) -> Self {
        let costs = dispatch!(Level::new(), simd => search::compare(simd, from, to));
        let totals = dispatch!(Level::new(), simd => search::smooth(simd, &costs));
        let node = |index| (from.strength(index) > PLAIN).then(|| settle(index, &costs[index], &totals[index]));
        Self((0..GRID * GRID).map(node).collect())
    }

    pub(super) fn nodes(&self) -> impl Iterator<Item = &Node> + Clone {
        self.0.iter().flatten()
    }

    /// The share of its patches that were found again, each counted by its trust.
    pub(super) fn agreement(&self) -> f32 {
        self.nodes().map(Node::trust).sum::<f32>() / (self.nodes().count() as f32 + 5.0)
    }
}

/// Takes the displacement that is cheapest in `totals`, and moves it between pixels by its own `costs`.
fn settle(index: usize, costs: &Costs, totals: &Costs) -> Node {
    let ([column, row], margin) = search::cheapest(totals);
    let (alone, _) = search::cheapest(costs);
    let (column, row) = (column.clamp(1, COLUMNS - 2), row.clamp(1, ROWS - 2));
    let cost = |x: usize, y: usize| f32::from(costs[row + y - 1][column + x - 1]) / PERFECT;
    let slope = [(cost(2, 1) - cost(0, 1)) / 2.0, (cost(1, 2) - cost(1, 0)) / 2.0];
    let [across, down] =
        [cost(2, 1) + cost(0, 1), cost(1, 2) + cost(1, 0)].map(|sum| (sum - 2.0 * cost(1, 1)).max(0.0));
    let bound = (across * down).sqrt();
    let diagonal = ((cost(2, 2) + cost(0, 0) - cost(2, 0) - cost(0, 2)) / 4.0).clamp(-bound, bound);
    // A damped Newton step, so that a patch on an edge does not run along it.
    let (a, d) = (across + 0.05, down + 0.05);
    let step = [diagonal * slope[1] - d * slope[0], diagonal * slope[0] - a * slope[1]]
        .map(|part| (part / (a * d - diagonal * diagonal)).clamp(-0.8, 0.8));
    Node {
        at: [index % GRID, index / GRID].map(|at| ((at + 1) * CELL) as f32 - SIDE as f32 / 2.0),
        shift: [column as f32 - REACH[0] as f32 + step[0], row as f32 - REACH[1] as f32 + step[1]],
        likeness: -cost(1, 1),
        margin: f32::from(margin) / PERFECT,
        sharpness: [across, down, diagonal],
        round_trip: 8.0,
        rival: [
            alone[0] as f32 - column as f32,
            alone[1] as f32 - row as f32,
            cost(1, 1) - f32::from(costs[alone[1]][alone[0]]) / PERFECT,
        ],
    }
}

/// The part of a flow that does not depend on depth.
///
/// A node whose middle is at `(x, y)` moves down by `tilt x + growth y + shift[1]`. For a turn `t`
/// seen from an elevation `e`, `tilt` is `2 tan(t / 2) sin e`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Motion {
    pub(super) tilt: f32,
    pub(super) growth: f32,
    /// The mean shift across, and the shift down at the centre.
    pub(super) shift: [f32; 2],
}

impl Motion {
    /// Fits a flow and its opposite by reweighted least squares.
    pub(super) fn fit(flows: &[Flow; 2]) -> Self {
        let signed = flows.iter().zip([1.0, -1.0]).flat_map(|(flow, sign)| {
            flow.nodes().map(move |node| Node { at: node.middle(), shift: node.shift.map(|part| sign * part), ..*node })
        });
        let nodes: Vec<Node> = signed.collect();
        let mut line = Vector3::zeros();
        for tolerance in [8.0, 3.0, 1.5, 1.0, 0.7, 0.5, 0.5] {
            let (mut normal, mut moments) = (Matrix3::from_diagonal(&Vector3::new(1.0, 1.0, 0.01)), Vector3::zeros());
            for node in &nodes {
                let terms = Vector3::new(node.at[0], node.at[1], 1.0);
                let [across, down, diagonal] = node.sharpness;
                let miss = (line.dot(&terms) - node.shift[1]) / tolerance;
                let weight = node.trust() * (down - diagonal * diagonal / (across + 0.05)) / (1.0 + miss * miss);
                normal += terms * terms.transpose() * weight;
                moments += terms * (weight * node.shift[1]);
            }
            line = normal.try_inverse().map_or(line, |inverse| inverse * moments);
        }
        let sideways = nodes.iter().map(|node| node.trust() * (node.shift[0] - line.y * node.at[0])).sum::<f32>();
        let total = nodes.iter().map(Node::trust).sum::<f32>() + 0.01;
        Self { tilt: line.x, growth: line.y, shift: [sideways / total, line.z] }
    }

    /// The motion of the opposite flow.
    pub(super) fn reversed(self) -> Self {
        Self { tilt: -self.tilt, growth: -self.growth, shift: self.shift.map(|part| -part) }
    }
}
