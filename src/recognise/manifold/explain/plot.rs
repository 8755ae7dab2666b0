//! A style space in three dimensions: the paper's Figures 2 and 3.

use fastrand::Rng;
use serde::Serialize;

use crate::manifold::{Dense, Manifold, dot};
use crate::model::photo::PhotoHead;
use crate::projector::normalise;

/// The most points that are plotted.
const MOST_POINTS: usize = 600;

/// Styles and one photo's inconsistent views, on their first three principal axes, inside the unit ball.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StylePlot {
    /// The categories' names.
    pub categories: Vec<String>,
    /// Each point's category, as an index, and its place.
    pub points: Vec<(usize, [f32; 3])>,
    /// The photo's style were it seen from each evenly spaced azimuth from 0: a closed curve.
    pub curve: Vec<[f32; 3]>,
    /// Whether the points are drawn at random from the projectors, and are not training objects.
    pub sampled: bool,
}

impl StylePlot {
    /// The training objects' styles, with each dimension as long as it is among the descriptors.
    pub(super) fn of_styles(manifold: &Manifold, curve: &[Vec<f32>]) -> Option<Self> {
        let space = manifold.styles()?;
        let factor = &space.factors[0];
        let lengths: Vec<f32> =
            (0..factor.columns).map(|at| factor.rows().map(|row| row[at] * row[at]).sum::<f32>().sqrt()).collect();
        let stretched = |style: &[f32]| style.iter().zip(&lengths).map(|(value, length)| value * length).collect();
        let points =
            manifold.owners.iter().zip(space.styles.rows()).step_by(manifold.owners.len().div_ceil(MOST_POINTS));
        let points = points.map(|(owner, style)| (owner.category, stretched(style))).collect();
        Some(Self::flatten(
            manifold.categories.clone(),
            points,
            curve.iter().map(|style| stretched(style)).collect(),
            false,
        ))
    }

    /// A model of single photos has a projector for each category at each view, and keeps no training
    /// objects. There a style is the energy that each category takes at one view, and a category's points
    /// are random descriptors from its own projectors, as strong as the photo is in the `winner`.
    pub(super) fn of_energies(head: &PhotoHead, energies: &[f32], winner: f32) -> Self {
        let (bank, count, mut random) = (&head.bank, head.categories.len(), Rng::with_seed(0));
        let style = |energies: &[f32], view: usize| {
            energies[view..].iter().step_by(head.views).take(count).copied().collect::<Vec<_>>()
        };
        let sample = |basis: usize| {
            let mut own: Vec<f32> = bank.span(basis).map(|_| random.f32() - 0.5).collect();
            let mut stray: Vec<f32> = (0..bank.dimensions()).map(|_| random.f32() - 0.5).collect();
            normalise(&mut own);
            normalise(&mut stray);
            let [inside, outside] = [winner, 1.0 - winner].map(|share| share.max(0.0).sqrt());
            let descriptor: Vec<f32> = bank
                .combine(basis, &own)
                .iter()
                .zip(stray)
                .map(|(own, stray)| inside * own + outside * stray)
                .collect();
            (basis / head.views, style(&bank.energies(&bank.coordinates(&descriptor)), basis % head.views))
        };
        let points = (0..count * head.views).step_by((count * head.views).div_ceil(MOST_POINTS)).map(sample).collect();
        let names = head.categories.iter().map(|category| category.name.clone()).collect();
        Self::flatten(names, points, (0..head.views).map(|view| style(energies, view)).collect(), true)
    }

    fn flatten(categories: Vec<String>, points: Vec<(usize, Vec<f32>)>, curve: Vec<Vec<f32>>, sampled: bool) -> Self {
        let mut table = Dense::from_rows(curve[0].len(), points.iter().map(|point| &point.1).chain(&curve));
        table.centre();
        // The curve counts for as much as half of the points, so that it is not seen edge on.
        let emphasis =
            |row: usize| if row < points.len() { 1.0 } else { 0.5 * points.len() as f32 / curve.len() as f32 };
        let (mut axes, mut random) = (Dense { columns: table.columns, values: Vec::new() }, Rng::with_seed(1));
        for _ in 0..table.columns.min(3) {
            let mut axis: Vec<f32> = (0..table.columns).map(|_| random.f32() - 0.5).collect();
            // Power iteration, clear of the axes before.
            for _ in 0..60 {
                let along: Vec<f32> =
                    table.apply(&axis).iter().enumerate().map(|(row, value)| emphasis(row) * value).collect();
                axis = axes.reject(&table.mix(&along));
                normalise(&mut axis);
            }
            axes.values.extend(axis);
        }
        let places: Vec<Vec<f32>> = table.rows().map(|row| axes.apply(row)).collect();
        let reach = places.iter().map(|place| dot(place, place)).fold(1e-20, f32::max).sqrt();
        let mut places =
            places.iter().map(|place| std::array::from_fn(|at| place.get(at).map_or(0.0, |value| value / reach)));
        let points = points.iter().map(|point| point.0).zip(places.by_ref()).collect();
        Self { categories, points, curve: places.collect(), sampled }
    }
}
