//! What taught objects are described by: HOG folded to its first harmonics, and colour.
//!
//! Saved objects hold these values, so changing how they are computed breaks every one of them.

use std::sync::LazyLock;

use crate::features::hog::{CELL, DIRECTIONS};
use crate::model::taught::CHANNELS;
use crate::{Picture, Region, hog};

/// A cosine and a sine of each of six harmonics round the circle of directions, the strength of
/// all the gradients, lightness, and two opponent colours.
pub(crate) type Cell = [f32; CHANNELS];

const STRENGTH: usize = 12;
const LIGHTNESS: usize = 13;

/// The strength of an everyday cell.
const USUAL_STRENGTH: f32 = 0.36;

/// The step between pixels, in levels, at which a cell's gradients count for half.
const FAINT_CONTRAST: f32 = 2.0;

/// What lightness counts for beside colour, since it changes so with the light.
const LIGHTNESS_WEIGHT: f32 = 0.3;

/// The share of its neighbours' tone that is taken from a cell's, so that a plain area counts for less.
const SURROUND: f32 = 0.3;

/// What each of HOG's directions and orientations adds to a cell. Odd harmonics tell which side of
/// an edge is the lighter, and even ones only how it lies.
static HARMONICS: LazyLock<[Cell; DIRECTIONS + 9]> = LazyLock::new(|| {
    let gains = [0.8, 0.8, 1.0, 1.0, 1.0, 1.0];
    std::array::from_fn(|bin| {
        let (signed, mut cell) = (bin < DIRECTIONS, [0.0; CHANNELS]);
        for (index, gain) in gains.iter().enumerate().filter(|(index, _)| (index % 2 == 0) == signed) {
            let (sine, cosine) = (((index + 1) * bin * 360 / DIRECTIONS) as f32).to_radians().sin_cos();
            cell[2 * index..][..2].copy_from_slice(&[gain * cosine, gain * sine]);
        }
        cell[STRENGTH] = if signed { 0.0 } else { 0.3 };
        cell
    })
});

/// A grid of cells whose mean over everyday photos is about zero.
pub(crate) struct Cells {
    pub(crate) columns: usize,
    pub(crate) rows: usize,
    pub(crate) values: Vec<Cell>,
}

impl Cells {
    /// The cells that cover `region`.
    pub(crate) fn of(picture: &Picture<'_>, region: Region, columns: usize, rows: usize) -> Self {
        let (across, down) = (1.0 / columns as f64, 1.0 / rows as f64);
        let ringed = region.nudged([-across, -down, across, down]).unwrap_or(region);
        let patch = picture.resample(ringed, (columns + 2) * CELL, (rows + 2) * CELL);
        let (gradients, tones) = (hog(&patch), tones(&patch));
        let cell = |(index, bins): (usize, &[f32])| {
            let at = (index / columns + 1) * (columns + 2) + index % columns + 1;
            let ([lightness, red, blue, contrast], mut cell) = (tones[at], [0.0; CHANNELS]);
            // HOG is blind to contrast, and would read the noise on a plain surface as texture.
            let trust = contrast / (contrast + FAINT_CONTRAST);
            for (bin, harmonics) in bins.iter().zip(&*HARMONICS) {
                cell.iter_mut().zip(harmonics).for_each(|(sum, harmonic)| *sum += trust * bin * harmonic);
            }
            cell[STRENGTH] -= USUAL_STRENGTH;
            let around = [at - 1, at + 1, at - columns - 2, at + columns + 2].map(|near| tones[near]);
            let mean = |channel: usize| around.iter().map(|tone| tone[channel]).sum::<f32>() / 4.0;
            cell[LIGHTNESS..].copy_from_slice(&[
                LIGHTNESS_WEIGHT * (lightness - SURROUND * mean(0)),
                red - SURROUND * mean(1),
                blue - SURROUND * mean(2),
            ]);
            cell
        };
        Self { columns, rows, values: gradients.cells().enumerate().map(cell).collect() }
    }

    /// Appends the window with this first cell and size. Past the grid's edge, cells are zero.
    pub(crate) fn append_window(&self, [left, top]: [isize; 2], [columns, rows]: [usize; 2], windows: &mut Vec<Cell>) {
        let [start, end] =
            [left, left + columns as isize].map(|column| column.clamp(0, self.columns as isize) as usize);
        for row in (top..).take(rows) {
            let first = windows.len();
            if (0..self.rows as isize).contains(&row) && start < end {
                windows.resize(first + (-left).max(0) as usize, [0.0; CHANNELS]);
                windows.extend_from_slice(&self.values[row as usize * self.columns..][start..end]);
            }
            windows.resize(first + columns, [0.0; CHANNELS]);
        }
    }
}

/// Lightness, redness, blueness and the mean step between pixels, for each cell of `patch`.
fn tones(patch: &Picture<'_>) -> Vec<[f32; 4]> {
    let (width, columns) = (patch.width(), patch.width() / CELL);
    let mut sums = vec![[0u32; 4]; columns * (patch.height() / CELL)];
    for (pair, lines) in patch.pixels().chunks_exact(2 * width).enumerate() {
        let (upper, lower) = lines.split_at(width);
        let runs = upper.as_chunks::<CELL>().0.iter().zip(lower.as_chunks::<CELL>().0);
        for (sum, (upper, lower)) in sums[2 * pair / CELL * columns..].iter_mut().zip(runs) {
            for x in (0..CELL).step_by(2) {
                for channel in 0..3 {
                    let [a, b, c, d] = [upper[x], upper[x + 1], lower[x], lower[x + 1]].map(|pixel| pixel[channel]);
                    sum[channel] += u32::from(a) + u32::from(d);
                    sum[3] += u32::from(a.abs_diff(d)) + u32::from(b.abs_diff(c));
                }
            }
        }
    }
    let tone = |sum: [u32; 4]| {
        let samples = (CELL * CELL / 2) as f32;
        let [red, green, blue, steps] = sum.map(|sum| sum as f32 / samples);
        // Colour is taken relative to brightness, to outlast a change of exposure, and levels off when vivid.
        let level = (red + green + blue) / 3.0;
        let (redness, blueness) = ((red - green) / (level + 40.0), (blue - (red + green) / 2.0) / (level + 40.0));
        let gain = (0.3 + (redness * redness + blueness * blueness).sqrt()).recip();
        [(level - 115.0) / 64.0, gain * redness, gain * blueness, steps / 3.0]
    };
    sums.into_iter().map(tone).collect()
}
