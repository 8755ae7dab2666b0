//! A taught object's views, matched by whichever half of it can be seen.
//!
//! What hides part of an object pulls its projectors' answer towards a narrower view, or past their
//! threshold. Leaving the hidden side out of the correlation undoes both.

use nalgebra::DMatrix;

use crate::model::taught::CHANNELS;
use crate::recognise::taught::cells::Cells;
use crate::teach::TaughtObject;
use crate::{Picture, Region};

/// The whole window, and its left, right, upper and lower halves.
const PARTS: usize = 5;
/// By how much a half must match better than the whole.
const HANDICAP: f32 = 0.05;

/// How well one part of a window matches each pose.
pub(super) struct Fit {
    window: Region,
    pub(super) correlations: Vec<f32>,
    /// The highest of them, less any [`HANDICAP`].
    pub(super) score: f32,
}

impl Fit {
    /// The box round the object itself.
    pub(super) fn region(&self, object: &TaughtObject) -> Region {
        object.region_in(self.window, &self.correlations)
    }
}

/// One object's poses, each as a descriptor in full.
pub(super) struct Templates {
    size: [usize; 2],
    /// Dimensions x poses: each view's descriptor, weighted by `cover`.
    views: DMatrix<f32>,
    /// Cells x poses: how much of each cell the object fills.
    cover: DMatrix<f32>,
    /// Parts x cells: 1 where the cell is in the part.
    parts: DMatrix<f32>,
    /// Parts x poses: the views' energies.
    energies: DMatrix<f32>,
}

impl Templates {
    pub(super) fn of(object: &TaughtObject) -> Self {
        let (fine, poses) = (&object.fine, object.poses.len());
        let (size, cells, rank) = ([fine.columns, fine.rows], fine.columns * fine.rows, fine.views.inputs());
        let basis = DMatrix::from_fn(cells * CHANNELS, rank, |at, vector| fine.basis.vectors().weight(vector, at));
        let views = basis * DMatrix::from_fn(rank, poses, |vector, pose| fine.views.weight(pose, vector));
        let cover = DMatrix::from_fn(cells, poses, |cell, pose| fine.cover.weight(pose, cell).max(0.0));
        let parts = DMatrix::from_fn(PARTS, cells, |part, cell| {
            let [left, upper] = [2 * (cell % size[0]) < size[0], 2 * (cell / size[0]) < size[1]];
            f32::from([true, left, !left, upper, !upper][part])
        });
        let energy = |cell: usize, pose: usize| {
            views.fixed_view::<CHANNELS, 1>(cell * CHANNELS, pose).norm_squared() / cover[(cell, pose)].max(0.1)
        };
        let energies = &parts * DMatrix::from_fn(cells, poses, energy);
        Self { size, views, cover, parts, energies }
    }

    /// The best part of `window`.
    fn fit(&self, photo: &Picture<'_>, window: Region) -> Fit {
        let cells = Cells::of(photo, window, self.size[0], self.size[1]).values;
        let dot = |a: &[f32; CHANNELS], b: &[f32; CHANNELS]| {
            let lanes: [f32; 4] = std::array::from_fn(|lane| (lane..CHANNELS).step_by(4).map(|at| a[at] * b[at]).sum());
            lanes.iter().sum::<f32>()
        };
        let (views, (count, poses)) = (self.views.as_slice().as_chunks().0, self.cover.shape());
        let products = DMatrix::from_fn(count, poses, |cell, pose| dot(&views[pose * count + cell], &cells[cell]));
        let own: Vec<f32> = cells.iter().map(|cell| dot(cell, cell)).collect();
        let seen = DMatrix::from_fn(PARTS, count, |part, cell| self.parts[(part, cell)] * own[cell]) * &self.cover;
        let lengths = seen.zip_map(&self.energies, |seen, view| ((seen + 0.1) * (view + 0.01)).sqrt());
        let correlations = (&self.parts * products).component_div(&lengths);
        let score = |part: usize| correlations.row(part).max() - if part == 0 { 0.0 } else { HANDICAP };
        let part = (0..PARTS).max_by(|a, b| score(*a).total_cmp(&score(*b))).unwrap_or(0);
        Fit { window, correlations: correlations.row(part).iter().copied().collect(), score: score(part) }
    }

    /// The best fit near any of `windows`, by ever smaller moves across, down and in size.
    pub(super) fn search(&self, photo: &Picture<'_>, windows: impl IntoIterator<Item = Region>) -> Option<Fit> {
        let better = |a: Fit, b: Fit| if b.score > a.score { b } else { a };
        let mut best = windows.into_iter().map(|window| self.fit(photo, window)).reduce(better)?;
        for step in [0.04, 0.02, 0.01] {
            for edges in [[1.0, 0.0, 1.0, 0.0], [0.0, 1.0, 0.0, 1.0], [-0.7, -0.7, 0.7, 0.7]] {
                let moved = [step, -step].map(|step| best.window.nudged(edges.map(|edge| edge * step)));
                best = moved.into_iter().flatten().map(|window| self.fit(photo, window)).fold(best, better);
            }
        }
        Some(best)
    }
}
