//! How well one window matches each view of an object.

use super::cells::{Cell, Cells};
use crate::kernel::{Activation, padded};
use crate::model::taught::Appearance;

/// The best match in a grid of cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct Peak {
    pub(super) score: f32,
    /// The window's first column and row, between cells.
    pub(super) corner: [f64; 2],
}

impl Appearance {
    /// For each of `windows`, end to end, a score for each view: its correlation with the part of
    /// the window that the object would fill, less the view's handicaps.
    ///
    /// The paper picks the projector with most energy (Eq. 6) and then the nearest view (Eq. 7).
    /// This does both at once, from the same coordinates, and leaves the background out.
    pub(super) fn scores(&self, windows: &[Cell], handicaps: &[[f32; 2]]) -> Vec<f32> {
        let (cells, views) = (self.columns * self.rows, padded(handicaps.len()));
        let coordinates = self.basis.vectors().map_rows(windows.as_flattened(), Activation::Linear);
        let products = self.views.map_rows(&coordinates, Activation::Linear);
        let mut energies = vec![0.0; windows.len() / cells * padded(cells)];
        for (energies, window) in energies.chunks_exact_mut(padded(cells)).zip(windows.chunks_exact(cells)) {
            energies.iter_mut().zip(window).for_each(|(sum, cell)| *sum = energy(cell));
        }
        let energies = self.cover.map_rows(&energies, Activation::Relu);
        let mut scores = Vec::with_capacity(products.len());
        for (products, energies) in products.chunks_exact(views).zip(energies.chunks_exact(views)) {
            let score = |((product, energy), [chance, penalty]): ((&f32, &f32), &[f32; 2])| {
                (product / (energy + 0.1).sqrt() - chance) / (1.0 - chance) - penalty
            };
            scores.extend(products.iter().zip(energies).zip(handicaps).map(score));
        }
        scores
    }

    /// For each view, the correlation that clutter reaches over so many cells, and a penalty for
    /// being small where a window is `share` of the area searched. Without it, a narrow view is
    /// found in some part of a wide one.
    pub(super) fn handicaps(&self, share: f64) -> Vec<[f32; 2]> {
        /// The share of the area from which there is no penalty.
        const AMPLE: f32 = 0.4;
        let cells = self.columns * self.rows;
        let handicap = |filled: f32| {
            let size = (share as f32 * filled / cells as f32).clamp(0.01, AMPLE);
            [(1.5 / filled.max(1.0).sqrt()).min(0.7), 0.07 * (AMPLE / size).ln()]
        };
        self.cover.map(&vec![1.0; cells]).into_iter().map(handicap).collect()
    }

    /// The best of the windows that hang over the edges of `cells` by no more than `overhang`
    /// columns and rows, if any does.
    pub(super) fn sweep(&self, cells: &Cells, overhang: [usize; 2], share: f64) -> Option<Peak> {
        let size = [self.columns, self.rows];
        let across = (cells.columns + 2 * overhang[0] + 1).checked_sub(self.columns)?;
        let down = (cells.rows + 2 * overhang[1] + 1).checked_sub(self.rows)?;
        let corner =
            |at: usize| [(at % across) as isize - overhang[0] as isize, (at / across) as isize - overhang[1] as isize];
        let (handicaps, mut windows, mut scores) = (self.handicaps(share), Vec::new(), Vec::new());
        // A few at a time stay in the cache, and share each pass over the basis.
        for first in (0..across * down).step_by(8) {
            windows.clear();
            (first..across * down).take(8).for_each(|at| cells.append_window(corner(at), size, &mut windows));
            let each = self.scores(&windows, &handicaps);
            scores.extend(each.chunks(handicaps.len()).map(|views| views.iter().copied().fold(-1.0, f32::max)));
        }
        let best = super::best(&scores);
        let mut peak = Peak { score: *scores.get(best)?, corner: corner(best).map(|at| at as f64) };
        for (axis, (at, count, stride)) in
            [(best % across, across, 1), (best / across, down, across)].into_iter().enumerate()
        {
            if at > 0 && at + 1 < count {
                let (offset, gain) = summit([scores[best - stride], scores[best], scores[best + stride]]);
                peak.corner[axis] += offset;
                peak.score += gain;
            }
        }
        Some(peak)
    }
}

/// The sum of a cell's squares, in an order that compiles to vector instructions.
fn energy(cell: &Cell) -> f32 {
    let quarters: [f32; 4] =
        std::array::from_fn(|lane| cell[lane..].iter().step_by(4).map(|value| value * value).sum());
    (quarters[0] + quarters[2]) + (quarters[1] + quarters[3])
}

/// Where the parabola through three evenly spaced values is highest, in steps from the middle one
/// and at most one, and by how much it is higher there.
pub(crate) fn summit([before, middle, after]: [f32; 3]) -> (f64, f32) {
    let (slope, bend) = ((after - before) / 2.0, (2.0 * middle - before - after).max(1e-6));
    let offset = (slope / bend).clamp(-1.0, 1.0);
    (offset.into(), offset * (slope - bend * offset / 2.0))
}
