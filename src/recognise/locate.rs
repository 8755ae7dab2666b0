//! Proposing boxes in a whole photo.

use crate::features::Features;
use crate::features::learned::Network;
use crate::kernel::{padded, softmax};
use crate::model::photo::{Locator, voted};
use crate::{FeatureMap, Picture, Region};

/// A box that may hold an object.
#[derive(Clone, Debug)]
pub(crate) struct Proposal {
    pub(crate) region: Region,
    /// The chance of each category, of any other object, and of background. Empty for an anchor.
    pub(crate) chances: Vec<f32>,
    /// The share of the frame that voted for it. A vote for an unknown object counts for little.
    pub(crate) support: f32,
}

/// What a vote for an unknown object counts for: a rider should not hide the bicycle.
const UNKNOWN_WEIGHT: f32 = 0.05;

impl Locator {
    /// Up to `most` boxes, the likeliest to be the main object first, and never none.
    pub(crate) fn propose(
        &self,
        features: &Features,
        picture: &Picture<'_>,
        mirror: bool,
        most: usize,
    ) -> Vec<Proposal> {
        let frame = picture.frame();
        let (grid, mut proposals) = match (self, &features.learned) {
            (Self::Cells { side, voter }, Some(learned)) => {
                let small = shrink(picture, frame, *side);
                let cells = voters(&learned.network, &if mirror { small.mirrored() } else { small });
                let (rows, columns, channels) = (cells.rows, cells.columns, voter.last.outputs());
                let votes = FeatureMap { rows, columns, channels, values: voter.map_rows(cells.values) };
                (Region::of_size(columns, rows), tally(&votes, most))
            }
            (Self::Anchors(anchors), _) => {
                (Region::of_size(1, 1), anchors.iter().take(most).copied().map(anchor).collect())
            }
            (Self::Cells { .. }, None) => (frame, Vec::new()),
        };
        for Proposal { region, .. } in &mut proposals {
            let upright = if mirror { region.mirrored(grid) } else { *region };
            *region = upright.carried(grid, frame).intersection(frame).unwrap_or(frame);
        }
        if proposals.is_empty() { vec![anchor(frame)] } else { proposals }
    }
}

fn anchor(region: Region) -> Proposal {
    Proposal { region, chances: Vec::new(), support: 0.0 }
}

/// The `framing` of a photo at about `side` squared pixels and near its own shape, in whole cells of the last map.
pub(crate) fn shrink(picture: &Picture<'_>, framing: Region, side: usize) -> Picture<'static> {
    const STRIDE: f64 = 32.0;
    let stretch = (framing.width() / framing.height()).sqrt().clamp(0.5, 2.0);
    let [width, height] =
        [stretch, stretch.recip()].map(|scale| ((side as f64 * scale / STRIDE).round().max(1.0) * STRIDE) as usize);
    picture.resample(framing, width, height)
}

/// What each cell of the network's first map votes on: every map's channels there, the last
/// map's mean, and the cell's place.
pub(crate) fn voters(network: &Network, picture: &Picture<'_>) -> FeatureMap {
    let mut maps = network.run(picture);
    maps.extend(maps.last().map(|last| last.pooled(1, 1)));
    let (rows, columns) = (maps[0].rows, maps[0].columns);
    let mut voters =
        FeatureMap::zeros(rows, columns, maps.iter().map(|map| map.channels).sum::<usize>() + voted::PLACE);
    for (index, mut rest) in voters.values.chunks_exact_mut(padded(voters.channels)).enumerate() {
        let (row, column) = (index / columns, index % columns);
        for map in &maps {
            let channels;
            (channels, rest) = rest.split_at_mut(map.channels);
            // A strided layer centres its cells on the even ones of the layer before, so an odd
            // cell lies halfway between two.
            let near = |at: usize, from: usize, to: usize| [at * to / from, (at * to).div_ceil(from).min(to - 1)];
            for y in near(row, rows, map.rows) {
                for x in near(column, columns, map.columns) {
                    channels.iter_mut().zip(map.cell(y, x)).for_each(|(sum, value)| *sum += 0.25 * value);
                }
            }
        }
        let (x, y) = (column as f32 + 0.5, row as f32 + 0.5);
        let room = [x, y, columns as f32 - x, rows as f32 - y].map(f32::ln);
        rest[..4].copy_from_slice(&room);
        rest[4..voted::PLACE].copy_from_slice(&[x / columns as f32, y / rows as f32]);
    }
    voters
}

/// One cell's vote, in cells.
struct Vote {
    region: Region,
    /// How far each edge is trusted.
    precisions: [f64; 4],
    chances: Vec<f32>,
    weight: f32,
}

/// Groups the votes by the boxes that they agree on.
fn tally(votes: &FeatureMap, most: usize) -> Vec<Proposal> {
    /// Votes whose boxes overlap by this much are for the same object.
    const AGREEMENT: f64 = 0.45;
    let grid = Region::of_size(votes.columns, votes.rows);
    let read = |(index, cell): (usize, &[f32])| {
        let centre = [(index % votes.columns) as f64 + 0.5, (index / votes.columns) as f64 + 0.5];
        let at = |start: usize, edge: usize| f64::from(cell[start + edge]).clamp(-6.0, 6.0).exp();
        let edges = std::array::from_fn(|edge| {
            centre[edge % 2] + at(voted::DISTANCES, edge) * if edge < 2 { -1.0 } else { 1.0 }
        });
        let precisions =
            std::array::from_fn(|edge| (0.15 + at(voted::DISTANCES, edge) * at(voted::DOUBTS, edge)).powi(-2));
        let mut chances = cell[voted::CLASSES..].to_vec();
        softmax(&mut chances);
        let (known, rest) = chances.split_at(chances.len() - 2);
        let weight = known.iter().sum::<f32>() + UNKNOWN_WEIGHT * rest[0];
        Some(Vote { region: Region::from_edges(edges)?.intersection(grid)?, precisions, chances, weight })
    };
    let mut votes: Vec<Vote> = votes.cells().enumerate().filter_map(read).collect();
    let heaviest = votes.iter().map(|vote| vote.weight).fold(0.0, f32::max);
    votes.retain(|vote| vote.weight >= 0.02 * heaviest);

    let mut proposals = Vec::new();
    while proposals.len() < most {
        let backing = |seed: &Vote| -> f32 {
            let agreement = |vote: &Vote| (vote.region.overlap(seed.region) - AGREEMENT).max(0.0) as f32;
            votes.iter().map(|vote| vote.weight * agreement(vote)).sum()
        };
        let Some((_, seed)) = votes.iter().map(|vote| (backing(vote), vote.region)).max_by(|a, b| a.0.total_cmp(&b.0))
        else {
            break;
        };
        let group: Vec<Vote> = votes.extract_if(.., |vote| vote.region.overlap(seed) >= AGREEMENT).collect();
        let edge = |edge: usize| {
            let trust = |vote: &Vote| f64::from(vote.weight) * vote.precisions[edge];
            group.iter().map(|vote| trust(vote) * vote.region.edges()[edge]).sum::<f64>()
                / group.iter().map(trust).sum::<f64>()
        };
        let total: f32 = group.iter().map(|vote| vote.weight).sum();
        let chance = |class: usize| group.iter().map(|vote| vote.weight * vote.chances[class]).sum::<f32>() / total;
        proposals.push(Proposal {
            region: Region::from_edges(std::array::from_fn(edge)).unwrap_or(seed),
            chances: (0..group.first().map_or(0, |vote| vote.chances.len())).map(chance).collect(),
            support: total / grid.area() as f32,
        });
    }
    proposals
}
