//! Learning where objects are in a whole photo.

use fastrand::Rng;

use super::augment::vary;
use super::scene::{Object, Scenes};
use super::stored::{Dropout, Stored, standardisation};
use super::synthetic::between;
use crate::features::learned::Network;
use crate::fit::descent::{Layers, Step, batches};
use crate::kernel::softmax;
use crate::model::photo::{Locator, voted};
use crate::recognise::locate::{shrink, voters};
use crate::{Picture, Progress, Region};

/// One cell, and what it should vote for.
pub(super) struct Ballot {
    pub(super) channels: Stored,
    /// The classes that would be right, from the first up to the second.
    pub(super) classes: [u16; 2],
    /// The logs of the distances to its object's edges.
    pub(super) distances: Option<[f32; 4]>,
    pub(super) weight: f32,
}

const CELLS_A_FRAMING: usize = 44;
const BATCH: usize = 512;

/// Some cells of one random framing of a picture whose known objects all have boxes.
pub(super) fn ballots(
    network: &Network,
    side: usize,
    categories: usize,
    picture: &Picture<'_>,
    objects: &[Object],
    random: &mut Rng,
) -> Vec<Ballot> {
    let reach = if random.f32() < 0.35 { 0.0 } else { 0.22 };
    let nudges = [1.0, 1.0, -1.0, -1.0].map(|inwards| inwards * between(-0.3 * reach, reach, random));
    let framing = picture.frame().nudged(nudges).unwrap_or(picture.frame());
    let (mirror, small) = (random.bool(), shrink(picture, framing, side));
    let cells = voters(network, &vary(if mirror { small.mirrored() } else { small }, random));
    let grid = Region::of_size(cells.columns, cells.rows);
    let place = |region: Region| {
        let region = region.carried(framing, grid).intersection(grid)?;
        Some(if mirror { region.mirrored(grid) } else { region })
    };
    let boxed: Vec<_> = objects.iter().filter_map(|object| Some((place(object.region?)?, object.category))).collect();
    let (other, background) = (categories as u16, categories as u16 + 1);
    // Where an unknown object has no box, a cell may be on it or off it.
    let elsewhere = if objects.iter().any(|object| object.region.is_none()) {
        [other, background + 1]
    } else {
        [background, background + 1]
    };

    let mut ballots = Vec::new();
    for (index, channels) in cells.cells().enumerate() {
        let (x, y) = ((index % cells.columns) as f64 + 0.5, (index / cells.columns) as f64 + 0.5);
        let claims = boxed.iter().filter_map(|&(region, category)| {
            let [left, top, right, bottom] = region.edges();
            let gaps = [x - left, y - top, right - x, bottom - y];
            let balance = |near: f64, far: f64| near.min(far) / near.max(far);
            let centrality = (balance(gaps[0], gaps[2]) * balance(gaps[1], gaps[3])).sqrt();
            let claim = centrality.sqrt() * region.area().powf(-0.2) * if category.is_some() { 2.0 } else { 1.0 };
            gaps.iter().all(|gap| *gap > 0.0).then_some((claim, centrality, gaps, category))
        });
        let (classes, distances, weight, interest) = match claims.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, centrality, gaps, category)) => {
                let class = category.map_or(other, |category| category as u16);
                let distances = gaps.map(|gap| gap.max(0.25).ln() as f32);
                (
                    [class, class + 1],
                    Some(distances),
                    0.4 + centrality as f32,
                    if category.is_some() { 1.5 } else { 0.8 },
                )
            }
            None => (elsewhere, None, 1.0, 0.7),
        };
        if random.f32() < interest * CELLS_A_FRAMING as f32 / grid.area() as f32 {
            ballots.push(Ballot { channels: Stored::new(channels), classes, distances, weight });
        }
    }
    ballots
}

pub(super) fn steps(ballots: usize, epochs: usize) -> usize {
    (ballots * epochs / BATCH).max(200)
}

/// Fits the perceptron that each cell votes with.
pub(super) fn fit(
    ballots: Vec<&Ballot>,
    categories: usize,
    side: usize,
    count: usize,
    mut random: Rng,
    progress: &dyn Progress,
) -> Locator {
    let (means, gains) = standardisation(ballots.iter().map(|ballot| &ballot.channels));
    let outputs = voted::CLASSES + categories + 2;
    let mut layers = Layers::new(&[means.len(), 208, 112, outputs], &mut random);
    let (mut dropout, mut batch) = (Dropout::new(0.12, means.len(), random.fork()), Vec::new());
    for (index, ballots) in batches(ballots, BATCH, random).take(count).enumerate() {
        batch.clear();
        ballots.iter().for_each(|ballot| dropout.gather(&ballot.channels, &means, &gains, &mut batch));
        layers.learn(&batch, Step { index, count, rate: 0.003, decay: 0.15 }, false, |votes| {
            votes.chunks_exact_mut(outputs).zip(&ballots).for_each(|(vote, ballot)| blame(vote, ballot));
        });
        progress.advance();
    }
    layers.0[0].absorb(&means, &gains);
    Locator::Cells { side, voter: layers.quantise(8) }
}

/// Turns a vote into the gradient of its loss: cross-entropy for the class, and a Laplace
/// likelihood for each distance, whose scale the vote also gives.
fn blame(vote: &mut [f32], ballot: &Ballot) {
    const BOX_WEIGHT: f32 = 0.5;
    let (edges, classes) = vote.split_at_mut(voted::CLASSES);
    softmax(classes);
    let right = &mut classes[usize::from(ballot.classes[0])..usize::from(ballot.classes[1])];
    let total: f32 = right.iter().sum();
    right.iter_mut().for_each(|chance| *chance -= *chance / total);
    match ballot.distances {
        None => edges.fill(0.0),
        Some(distances) => {
            for (edge, truth) in distances.into_iter().enumerate() {
                let (error, scale) =
                    (edges[voted::DISTANCES + edge] - truth, edges[voted::DOUBTS + edge].clamp(-3.0, 2.0).exp());
                edges[voted::DISTANCES + edge] = BOX_WEIGHT * (error * 20.0).clamp(-1.0, 1.0) / scale.sqrt();
                edges[voted::DOUBTS + edge] = 0.3 * BOX_WEIGHT * (1.0 - error.abs() / scale).max(-5.0);
            }
        }
    }
    vote.iter_mut().for_each(|slope| *slope *= ballot.weight);
}

/// `count` boxes that between them overlap the photos' main objects best, chosen greedily.
pub(super) fn anchors(scenes: &Scenes<'_>, count: usize, progress: &dyn Progress) -> crate::Result<Locator> {
    let unit = Region::of_size(1, 1);
    let mains = scenes.each(
        ("Choosing anchors", progress),
        |index, scene| scene.usage.framings > 0 && index % 2 == 0,
        |_, picture, objects, _| {
            let known = objects.iter().filter(|object| object.category.is_some()).filter_map(|object| object.region);
            known.map(|region| region.carried(picture.frame(), unit)).max_by(|a, b| a.area().total_cmp(&b.area()))
        },
    )?;
    let mains: Vec<Region> = mains.into_iter().filter_map(|main| main.1).filter(|main| main.area() > 0.08).collect();
    let mains: Vec<Region> =
        mains.iter().step_by(mains.len().div_ceil(600).max(1)).flat_map(|main| [*main, main.mirrored(unit)]).collect();
    let mut anchors = vec![unit.grown(-0.03)];
    while anchors.len() < count {
        let covered: Vec<f64> =
            mains.iter().map(|main| anchors.iter().map(|anchor| anchor.overlap(*main)).fold(0.0, f64::max)).collect();
        let gain = |anchor: Region| {
            mains.iter().zip(&covered).map(|(main, covered)| covered.max(anchor.overlap(*main))).sum::<f64>()
        };
        let Some((_, best)) = mains.iter().map(|main| (gain(*main), *main)).max_by(|a, b| a.0.total_cmp(&b.0)) else {
            break;
        };
        anchors.push(best);
    }
    Ok(Locator::Anchors(anchors))
}

/// The box round whatever differs from a plain border, or the whole frame if the border is not plain.
pub(super) fn trimmed(picture: &Picture<'_>) -> Region {
    let (width, corner) = (picture.width(), picture.pixels()[0]);
    let mut edges = [f64::MAX, f64::MAX, 0.0, 0.0];
    for (index, pixel) in picture.pixels().iter().enumerate() {
        if pixel.iter().zip(corner).any(|(value, plain)| value.abs_diff(plain) > 24) {
            let (x, y) = ((index % width) as f64, (index / width) as f64);
            edges = [edges[0].min(x), edges[1].min(y), edges[2].max(x + 1.0), edges[3].max(y + 1.0)];
        }
    }
    Region::from_edges(edges).unwrap_or(picture.frame())
}
