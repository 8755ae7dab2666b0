//! Sliding windows over a HOG pyramid, each scored against clutter in the style space.

use crate::features::hog::CELL;
use crate::kernel::{Activation, LANES, padded};
use crate::manifold::{best, dot};
use crate::model::manifold::Detector;
use crate::projector::normalise;
use crate::{FeatureMap, Picture, Region, hog};

/// Each level's windows are this much smaller than the last's: four levels an octave.
const SHRINK: f64 = 0.84;
/// The smallest window's side, as a share of the photo's and in pixels.
const SMALLEST: (f64, f64) = (1.0 / 6.0, 24.0);
/// Small windows are far more numerous than large ones, so each is less likely to be an object. The
/// odds go with the side, and are left as they are at this share of the photo's area.
const USUAL_SHARE: f64 = 0.1;

impl Detector {
    /// Up to `most` windows with a chance of at least `threshold`, likeliest first, overlaps suppressed.
    pub(crate) fn find(&self, picture: &Picture<'_>, threshold: f32, most: usize) -> Vec<(Region, f32)> {
        let mut windows = Vec::new();
        self.scan(picture, &mut |region, clues| {
            let prior = (region.area() / picture.frame().area() / USUAL_SHARE).sqrt() as f32;
            windows.push((region, 1.0 / (1.0 + (-dot(clues, &self.clutter)).exp() / prior)))
        });
        windows.retain(|window| window.1 >= threshold);
        let regions = |at: usize| windows[at].0;
        let chances: Vec<f32> = windows.iter().map(|window| window.1).collect();
        survivors(chances, most, &|a, b| covers(regions(a), regions(b), 0.3))
            .into_iter()
            .map(|at| (self.centred(picture, windows[at].0), windows[at].1))
            .collect()
    }

    /// `region`, moved and resized by about a cell to where a view's projector keeps most energy.
    fn centred(&self, picture: &Picture<'_>, region: Region) -> Region {
        let bank = &self.manifold.bank;
        let tried = |region: Region| {
            let map = cells(picture, region, Self::CELLS, Self::CELLS).mapped(&self.channels, Activation::Linear);
            (region, bank.energies(&bank.coordinates(&window(&map, 0, 0))).into_iter().fold(0.0, f32::max))
        };
        let mut best = tried(region);
        for step in [0.08, 0.04, 0.02] {
            for edges in [[1.0, 0.0, 1.0, 0.0], [0.0, 1.0, 0.0, 1.0], [-1.0, -1.0, 1.0, 1.0]] {
                let moved = [step, -step].map(|step| best.0.nudged(edges.map(|edge| edge * step)));
                let inside = moved.into_iter().flatten().filter_map(|moved| moved.intersection(picture.frame()));
                best = inside.map(tried).fold(best, |best, other| if other.1 > best.1 { other } else { best });
            }
        }
        best.0
    }

    /// Gives `visit` every window, clipped to the picture, and its [clues](Self::clues).
    pub(crate) fn scan(&self, picture: &Picture<'_>, visit: &mut dyn FnMut(Region, &[f32])) {
        let frame = picture.frame();
        let (side, own) = (frame.area().sqrt(), frame.width() / frame.height());
        // The finest level needs no more pixels than this, and every level resamples them all.
        let scale = 1.5 * (Self::CELLS * CELL) as f64 / SMALLEST.0 / side;
        let small =
            (scale < 0.7).then(|| picture.resized((frame.width() * scale) as usize, (frame.height() * scale) as usize));
        let source = small.as_ref().unwrap_or(picture);
        let mut level = |width: f64, height: f64| {
            let cell = [width, height].map(|length| length / Self::CELLS as f64);
            let [columns, rows] =
                [frame.width() / cell[0], frame.height() / cell[1]].map(|cells| (cells - 0.01).ceil());
            let [x, y] = [frame.width() - columns * cell[0], frame.height() - rows * cell[1]].map(|spare| spare / 2.0);
            let Ok(area) = Region::new(x, y, columns * cell[0], rows * cell[1]) else { return };
            let map = cells(source, area.carried(frame, source.frame()), columns as usize, rows as usize);
            let map = map.mapped(&self.channels, Activation::Linear);
            for row in 0..(map.rows + 1).saturating_sub(Self::CELLS) {
                let starts = 0..(map.columns + 1).saturating_sub(Self::CELLS);
                let descriptors: Vec<Vec<f32>> = starts.map(|column| window(&map, row, column)).collect();
                for (column, clues) in self.clues(&descriptors.concat()).iter().enumerate() {
                    let region = Region::new(x + column as f64 * cell[0], y + row as f64 * cell[1], width, height);
                    region
                        .ok()
                        .and_then(|region| region.intersection(frame))
                        .into_iter()
                        .for_each(|region| visit(region, clues));
                }
            }
        };
        if self.aspects[0] * 0.7 < own && own < self.aspects[self.aspects.len() - 1] / 0.7 {
            level(frame.width(), frame.height());
        }
        for aspect in &self.aspects {
            let mut height = frame.height().min(frame.width() / aspect);
            while height * aspect.sqrt() >= (side * SMALLEST.0).max(SMALLEST.1) {
                level(height * aspect, height);
                height *= SHRINK;
            }
        }
    }

    /// What the clutter model weighs, for each of `descriptors`, end to end: the coordinates on every
    /// view's projector, which are the styles there in another basis, each view's energy (Eq. 5), and 1.
    pub(crate) fn clues(&self, descriptors: &[f32]) -> Vec<Vec<f32>> {
        let (bank, count) = (&self.manifold.bank, self.manifold.bank.vectors().outputs());
        let coordinates = bank.vectors().map_rows(descriptors, Activation::Linear);
        let clues = |coordinates: &[f32]| [&coordinates[..count], &bank.energies(coordinates), &[1.0]].concat();
        coordinates.chunks_exact(padded(count)).map(clues).collect()
    }
}

/// The HOG of `area` in `columns` by `rows` cells.
pub(crate) fn cells(picture: &Picture<'_>, area: Region, columns: usize, rows: usize) -> FeatureMap {
    let [across, down] = [columns, rows].map(|cells| 1.0 / cells as f64);
    let bordered = area.nudged([-across, -down, across, down]).unwrap_or(area);
    hog(&picture.resample(bordered, (columns + 2) * CELL, (rows + 2) * CELL))
}

/// The descriptor of the window whose top left cell is at `row` and `column`.
pub(crate) fn window(map: &FeatureMap, row: usize, column: usize) -> Vec<f32> {
    let mut descriptor = Vec::with_capacity(Detector::LENGTH);
    for row in row..row + Detector::CELLS {
        descriptor.extend_from_slice(&map.values[(row * map.columns + column) * LANES..][..Detector::CELLS * LANES]);
    }
    normalise(&mut descriptor);
    descriptor
}

/// Whether the two overlap by `overlap`, or one lies mostly inside the other.
pub(super) fn covers(a: Region, b: Region, overlap: f64) -> bool {
    a.overlap(b) > overlap || a.intersection(b).is_some_and(|shared| shared.area() > 0.75 * a.area().min(b.area()))
}

/// Greedy suppression: up to `most` indices, best first, none of which `clashes` with a better one.
pub(super) fn survivors(mut chances: Vec<f32>, most: usize, clashes: &dyn Fn(usize, usize) -> bool) -> Vec<usize> {
    let mut kept = Vec::new();
    while kept.len() < most {
        let top = best(&chances);
        if !chances.get(top).is_some_and(|chance| *chance >= 0.0) {
            break;
        }
        kept.push(top);
        (0..chances.len()).filter(|at| *at == top || clashes(top, *at)).for_each(|at| chances[at] = -1.0);
    }
    kept
}
