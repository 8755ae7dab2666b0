//! One channel of floats, and its Gaussian blur.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use fearless_simd_macros::simd;

use crate::Picture;
use crate::kernel::LANES;

/// Values row by row. A row has at least [`LANES`] of them.
#[derive(Clone, Debug)]
pub(super) struct Plane {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) values: Vec<f32>,
}

/// The brightness of a pixel, from 0 to 255.
pub(super) fn luma([red, green, blue]: [f32; 3]) -> f32 {
    0.299 * red + 0.587 * green + 0.114 * blue
}

impl Plane {
    /// `channel` of each pixel's red, green and blue.
    pub(super) fn of(picture: &Picture<'_>, channel: impl Fn([f32; 3]) -> f32) -> Self {
        let value = |pixel: &[u8; 4]| {
            let word = i32::from_le_bytes(*pixel);
            channel([(word & 255) as f32, (word >> 8 & 255) as f32, (word >> 16 & 255) as f32])
        };
        Self { width: picture.width(), height: picture.height(), values: picture.pixels().iter().map(value).collect() }
    }

    pub(super) fn row(&self, y: usize) -> &[f32] {
        &self.values[y * self.width..][..self.width]
    }

    pub(super) fn at(&self, x: usize, y: usize) -> f32 {
        self.values[y * self.width + x]
    }

    /// The value between pixels, whose centres are at whole numbers. The edges repeat.
    pub(super) fn between(&self, x: f32, y: f32) -> f32 {
        let inside = |at: f32, count: usize| {
            let last = count as f32 - 1.001;
            let at = if at > 0.0 { if at < last { at } else { last } } else { 0.0 };
            let whole = at as i32;
            (whole as usize, at - whole as f32)
        };
        let ((left, across), (top, down)) = (inside(x, self.width), inside(y, self.height));
        let corners = &self.values[top * self.width + left..][..self.width + 2];
        let along = |at: usize| corners[at] + (corners[at + 1] - corners[at]) * across;
        let upper = along(0);
        upper + (along(self.width) - upper) * down
    }

    /// `join` of each value and its counterpart in `other`.
    pub(super) fn with(&self, other: &Self, join: impl Fn(f32, f32) -> f32) -> Self {
        Self { values: self.values.iter().zip(&other.values).map(|(a, b)| join(*a, *b)).collect(), ..*self }
    }

    /// Central differences across and down. They are 0 on the edges.
    pub(super) fn slopes(&self) -> [Self; 2] {
        [1, self.width].map(|step| {
            let mut values = vec![0.0; self.values.len()];
            for y in 1..self.height - 1 {
                let at = y * self.width + 1;
                let ends = self.values[at + step..].iter().zip(&self.values[at - step..]);
                values[at..][..self.width - 2].iter_mut().zip(ends).for_each(|(slope, (a, b))| *slope = a - b);
            }
            Self { values, ..*self }
        })
    }

    /// Every other value of every other row.
    pub(super) fn halved(&self) -> Self {
        let (width, height) = (self.width / 2, self.height / 2);
        let mut values = Vec::with_capacity(width * height);
        (0..height).for_each(|y| values.extend(self.row(2 * y).as_chunks::<2>().0.iter().map(|pair| pair[0])));
        Self { width, height, values }
    }

    pub(super) fn mean(&self) -> f32 {
        self.values.iter().sum::<f32>() / self.values.len() as f32
    }

    /// Blurred by a Gaussian of `sigma` pixels. The edges repeat.
    pub(super) fn blurred(&self, sigma: f32) -> Self {
        let reach = (3.0 * sigma).round().max(1.0) as usize;
        let mut taps: Vec<f32> = (0..=reach).map(|at| (-0.5 * (at as f32 / sigma).powi(2)).exp()).collect();
        let total = 2.0 * taps.iter().sum::<f32>() - taps[0];
        taps.iter_mut().for_each(|tap| *tap /= total);
        // The centre is met from both sides.
        taps[0] /= 2.0;
        Self { values: dispatch!(Level::new(), simd => blur(simd, self, &taps)), ..*self }
    }
}

#[simd]
fn blur<S: Simd>(simd: S, plane: &Plane, taps: &[f32]) -> Vec<f32> {
    let (width, reach) = (plane.width, taps.len() - 1);
    let mut blurred = vec![0.0; plane.values.len()];
    let mut line = vec![0.0; width + 2 * reach];
    let sideways: Vec<_> = taps.iter().enumerate().map(|(at, tap)| (reach - at, reach + at, *tap)).collect();
    let mut upright = sideways.clone();
    for (y, output) in blurred.chunks_exact_mut(width).enumerate() {
        for (at, (above, below, _)) in upright.iter_mut().enumerate() {
            (*above, *below) = (y.saturating_sub(at) * width, (y + at).min(plane.height - 1) * width);
        }
        weigh(simd, &plane.values, &upright, &mut line[reach..][..width]);
        let (first, last) = (line[reach], line[reach + width - 1]);
        line[..reach].fill(first);
        line[reach + width..].fill(last);
        weigh(simd, &line, &sideways, output);
    }
    blurred
}

/// Sums, for each of `taps`, its weight times the runs of `values` that start at its two places.
#[inline(always)]
fn weigh<S: Simd>(simd: S, values: &[f32], taps: &[(usize, usize, f32)], output: &mut [f32]) {
    let last = output.len() - LANES;
    for start in (0..output.len()).step_by(2 * LANES) {
        // The last vectors overlap those before, rather than overrun.
        let places = [start.min(last), (start + LANES).min(last)];
        let mut sums = [f32x16::splat(simd, 0.0); 2];
        for &(one, other, tap) in taps {
            for (sum, at) in sums.iter_mut().zip(places) {
                let both = f32x16::from_slice(simd, &values[one + at..one + at + LANES])
                    + f32x16::from_slice(simd, &values[other + at..other + at + LANES]);
                *sum = both.mul_add(tap, *sum);
            }
        }
        for (sum, at) in sums.into_iter().zip(places) {
            sum.store_slice(&mut output[at..at + LANES]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_blurs_into_a_gaussian() {
        let point = Picture::from_fn(37, 21, |x, y| [u8::from((x, y) == (27, 10)); 3]);
        let blurred = Plane::of(&point, luma).blurred(2.0);
        for (x, y) in [(27, 10), (29, 10), (24, 8), (3, 3)] {
            let square = (x as f32 - 27.0).powi(2) + (y as f32 - 10.0).powi(2);
            let expected = (-square / 8.0).exp() / (8.0 * std::f32::consts::PI);
            assert!((blurred.at(x, y) - expected).abs() < 2e-4, "at {x}, {y}");
        }
    }
}
