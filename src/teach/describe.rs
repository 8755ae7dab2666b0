//! Each view's window, and how it looks on average over other backgrounds.

use super::cutout::Cutout;
use super::flow::Flow;
use super::lesson::Shot;
use crate::features::hog::CELL;
use crate::model::taught::CHANNELS;
use crate::recognise::taught::cells::{Cell, Cells};
use crate::recognise::taught::search::centred;
use crate::{Picture, Region};

/// The coarse cells across a square object.
const COARSE_CELLS: f64 = 6.3;

/// One view at one fineness.
pub(super) struct Template {
    pub(super) cells: Vec<Cell>,
    /// How much of each cell is the object's, from 0 to 1.
    pub(super) cover: Vec<f32>,
}

impl Template {
    /// Each value, times its cell's cover.
    pub(super) fn weighted(&self) -> impl Iterator<Item = f32> {
        self.cells.iter().zip(&self.cover).flat_map(|(cell, cover)| cell.map(|value| value * cover))
    }
}

/// One view, described.
pub(super) struct View {
    pub(super) coarse: Template,
    pub(super) fine: Template,
    /// The object's width and height, as shares of the window's.
    pub(super) extent: [f32; 2],
}

/// One window for each view, all of one shape and centred on the object.
pub(super) struct Windows {
    /// Columns and rows of coarse cells. There are twice as many fine ones each way.
    pub(super) grid: [usize; 2],
    pub(super) regions: Vec<Region>,
}

impl Windows {
    /// The smallest that hold the object from every side. Frames of one size are taken to be at one
    /// scale. Crops are brought to the same height, which turning changes least.
    pub(super) fn round(shots: &[Shot], cutouts: &[Cutout]) -> Self {
        let one_scale = shots.iter().all(|shot| shot.photo == shots[0].photo);
        let units: Vec<f64> = shots
            .iter()
            .zip(cutouts)
            .map(|(shot, cutout)| if one_scale { shot.scale.recip() } else { cutout.bounds.height() })
            .collect();
        let largest = |side: fn(Region) -> f64| {
            let mut sides: Vec<f64> =
                cutouts.iter().zip(&units).map(|(cutout, unit)| side(cutout.bounds) / unit).collect();
            sides.sort_by(f64::total_cmp);
            sides[sides.len() - 1 - sides.len() / 12]
        };
        let (width, height) = (largest(Region::width), largest(Region::height));
        let cell = ((width * height).sqrt() / COARSE_CELLS).max(width.max(height) / 14.0);
        let grid = [width, height].map(|side| ((side / cell + 0.9) as usize).max(2));
        let window = |(cutout, unit): (&Cutout, f64)| {
            centred(cutout.bounds, grid[0] as f64 * cell * unit, grid[1] as f64 * cell * unit)
        };
        Self { grid, regions: cutouts.iter().zip(units).map(window).collect() }
    }
}

/// Fine cells of room round a window, for its outermost cells and for shaking it.
const RIM: usize = 3;

/// A view's window and its rim, at the fine cells' resolution.
pub(super) struct Stage {
    grid: [usize; 2],
    pub(super) picture: Picture<'static>,
    pub(super) matte: Picture<'static>,
    extent: [f32; 2],
}

impl Stage {
    pub(super) fn new(shot: &Shot, cutout: &Cutout, window: Region, grid: [usize; 2]) -> Self {
        let [columns, rows] = grid.map(|cells| 2 * (cells + RIM));
        let cell = window.width() / (2 * grid[0]) as f64;
        let area = centred(window, columns as f64 * cell, rows as f64 * cell);
        let (width, height) = (columns * CELL, rows * CELL);
        let extent = [cutout.bounds.width() / window.width(), cutout.bounds.height() / window.height()];
        let mut matte = cutout.matte.resample(area.carried(shot.picture.frame(), cutout.matte.frame()), width, height);
        // Resampling repeats the edge pixels, but the object ends with the photo.
        let [left, top, right, bottom] =
            shot.picture.frame().carried(area, matte.frame()).edges().map(|at| at.round() as usize);
        for (y, row) in matte.pixels_mut().chunks_exact_mut(width).enumerate() {
            row[..if (top..bottom).contains(&y) { left.min(width) } else { width }].fill([0, 0, 0, 255]);
            row[right.min(width)..].fill([0, 0, 0, 255]);
        }
        Self {
            grid,
            picture: shot.picture.resample(area, width, height),
            matte,
            extent: extent.map(|share| share.clamp(0.01, 1.0) as f32),
        }
    }

    pub(super) fn mirrored(self) -> Self {
        Self { picture: self.picture.mirrored(), matte: self.matte.mirrored(), ..self }
    }

    pub(super) fn window(&self) -> Region {
        let [width, height] = self.grid.map(|cells| (2 * cells * CELL) as f64);
        centred(self.picture.frame(), width, height)
    }

    /// The object in front of `backdrop`, which is of the stage's size.
    fn against(&self, backdrop: &Picture<'static>) -> Picture<'static> {
        let mut scene = backdrop.clone();
        let layers = self.picture.pixels().as_flattened().iter().zip(self.matte.pixels().as_flattened());
        for (behind, (&front, &alpha)) in scene.pixels_mut().as_flattened_mut().iter_mut().zip(layers) {
            let alpha = u16::from(alpha);
            *behind = ((u16::from(front) * alpha + u16::from(*behind) * (255 - alpha) + 255) >> 8) as u8;
        }
        scene
    }

    /// The mean over the view's own background and `backdrops`.
    pub(super) fn describe(&self, backdrops: &[Picture<'static>]) -> View {
        let scenes: Vec<Picture<'_>> = backdrops.iter().map(|backdrop| self.against(backdrop)).collect();
        View {
            coarse: self.template(&scenes, self.grid, 0.35),
            fine: self.template(&scenes, self.grid.map(|cells| 2 * cells), 0.25),
            extent: self.extent,
        }
    }

    /// A blurred description, which changes steadily as the object turns.
    pub(super) fn sketch(&self, backdrops: &[Picture<'static>]) -> Vec<f32> {
        let scenes: Vec<Picture<'_>> = backdrops.iter().take(4).map(|backdrop| self.against(backdrop)).collect();
        self.template(&scenes, self.grid, 0.7).weighted().collect()
    }

    /// The windows on `scenes` are moved `shake` cells in each direction, as the search's will be.
    fn template(&self, scenes: &[Picture<'_>], [columns, rows]: [usize; 2], shake: f64) -> Template {
        let shaken = scenes.iter().enumerate().map(|(index, scene)| {
            let (down, across) = (std::f64::consts::TAU * (index as f64 + 0.5) / scenes.len() as f64).sin_cos();
            let (x, y) = (shake * across / columns as f64, shake * down / rows as f64);
            (scene, self.window().nudged([x, y, x, y]).unwrap_or(self.window()))
        });
        let mut cells = vec![[0.0; CHANNELS]; columns * rows];
        for (scene, window) in shaken.chain([(&self.picture, self.window())]) {
            let seen = Cells::of(scene, window, columns, rows).values;
            let sums = cells.as_flattened_mut().iter_mut().zip(seen.as_flattened());
            sums.for_each(|(mean, value)| *mean += value / (scenes.len() + 1) as f32);
        }
        // A cell on the outline is half filled, and as telling as any.
        let filled = self.matte.resample(self.window(), columns, rows);
        let cover = filled.pixels().iter().map(|pixel| (f32::from(pixel[0]) / 128.0).min(1.0));
        Template { cells, cover: cover.collect() }
    }

    fn moved(&self, flow: &Flow, share: f32) -> Self {
        Self { picture: flow.carry(&self.picture, share), matte: flow.carry(&self.matte, share), ..*self }
    }

    /// The view `share` of the way from `self` to `next`: the mean of both, each moved to there.
    pub(super) fn describe_between(
        &self,
        next: &Self,
        flow: &Flow,
        share: f32,
        backdrops: &[Picture<'static>],
    ) -> View {
        let (some, others) = backdrops.split_at(backdrops.len() / 2);
        let (mut view, other) =
            (self.moved(flow, share).describe(some), next.moved(flow, share - 1.0).describe(others));
        let mix = |values: &mut [f32], others: &[f32]| {
            values.iter_mut().zip(others).for_each(|(value, other)| *value += share * (other - *value));
        };
        for (template, other) in [(&mut view.coarse, &other.coarse), (&mut view.fine, &other.fine)] {
            mix(template.cells.as_flattened_mut(), other.cells.as_flattened());
            mix(&mut template.cover, &other.cover);
        }
        mix(&mut view.extent, &other.extent);
        view
    }
}

/// Scenes to stand an object in: a heap of discs and its negative, which together favour neither a
/// light outline nor a dark one.
pub(super) fn backdrop(grid: [usize; 2], seed: u64) -> [Picture<'static>; 2] {
    let mut random = fastrand::Rng::with_seed(seed);
    let [width, height] = grid.map(|cells| 2 * (cells + RIM) * CELL);
    let mut scene = Picture::from_fn(width, height, |_, _| [60; 3]);
    // Draws of 32 bits, which are the same in wasm.
    let mut under = |end: usize| random.u32(..end as u32) as usize;
    for _ in 0..40 {
        let (level, radius) = (under(216), 4 + under(8) * under(8));
        let colour = [level + under(40), level + under(40), level + under(40), 255].map(|value| value as u8);
        let (x, y) = (under(width), under(height));
        for row in y.saturating_sub(radius)..(y + radius).min(height) {
            let half = (radius * radius - row.abs_diff(y).pow(2)).isqrt();
            scene.pixels_mut()[row * width..][x.saturating_sub(half)..(x + half).min(width)].fill(colour);
        }
    }
    let negative = Picture::from_fn(width, height, |x, y| [0, 1, 2].map(|at| !scene.pixels()[y * width + x][at]));
    [scene, negative]
}
