//! Sharing each pixel's gradient between the four nearest cells.
//!
//! The pixels between four cell centres form a square, and all vote for the same four cells. A
//! square keeps those four tallies side by side, so a vote is one vector addition.

use fearless_simd::f32x4;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::gradient::gradients;
use super::{CELL, DIRECTIONS};
use crate::Picture;

/// A cell's votes for each direction, padded to whole vectors.
pub(super) type Histogram = [f32; 20];

/// For each direction, the votes for the upper left, upper right, lower left and lower right cell.
/// A power of two long, so that a masked index needs no bounds check.
type Square = [[f32; 4]; 32];

/// Squares voted in by turns: enough that an addition never waits for the one before it.
const STRIP: usize = 16;

/// The histograms of a grid with one more cell all round than `rows` by `columns`.
#[simd]
pub(super) fn histograms<S: Simd>(simd: S, picture: &Picture<'_>, rows: usize, columns: usize) -> Vec<Histogram> {
    let (width, height) = (picture.width().min(columns * CELL), picture.height().min(rows * CELL));
    let row = |y: usize| &picture.pixels()[y * picture.width()..][..width];
    let mut cells = vec![[0.0; 20]; (rows + 2) * (columns + 2)];
    let mut squares: Vec<Square> = vec![[[0.0; 4]; 32]; columns + 1];
    // Squares start half a cell before the picture. Pixels with no gradient keep a length of 0.
    let mut lengths = vec![[0.0; CELL]; columns + 1];
    let mut directions = vec![[0; CELL]; columns + 1];
    let voters = CELL / 2 + 1..CELL / 2 + width - 1;

    for y in 1..height - 1 {
        gradients(
            simd,
            [row(y - 1), row(y), row(y + 1)],
            &mut lengths.as_flattened_mut()[voters.clone()],
            &mut directions.as_flattened_mut()[voters.clone()],
        );
        let (band, phase) = ((y + CELL / 2) / CELL, (y + CELL / 2) % CELL);
        let lower = share(phase);
        let strips = squares.chunks_mut(STRIP).zip(lengths.chunks(STRIP)).zip(directions.chunks(STRIP));
        for ((squares, lengths), directions) in strips {
            for x in 0..CELL {
                let across = f32x4::load_array(simd, [1.0 - share(x), share(x), 1.0 - share(x), share(x)]);
                let weights = across * f32x4::load_array(simd, [1.0 - lower, 1.0 - lower, lower, lower]);
                for ((square, lengths), directions) in squares.iter_mut().zip(lengths).zip(directions) {
                    let tally = &mut square[directions[x] as usize % 32];
                    weights.mul_add(lengths[x], f32x4::load_array_ref(simd, tally)).store_array(tally);
                }
            }
        }
        if phase == CELL - 1 || y == height - 2 {
            hand_out(simd, &mut squares, &mut cells[band * (columns + 2)..]);
        }
    }
    cells
}

/// The share of a vote that goes to the later cell, at this place in a square.
#[inline(always)]
fn share(phase: usize) -> f32 {
    (phase as f32 + 0.5) / CELL as f32
}

/// Moves a band of squares' tallies to the two rows of cells at the start of `cells`.
#[inline(always)]
fn hand_out<S: Simd>(simd: S, squares: &mut [Square], cells: &mut [Histogram]) {
    let below = squares.len() + 1;
    for (column, square) in squares.iter_mut().enumerate() {
        (f32x4::load_array(simd, square[0]) + f32x4::load_array(simd, square[DIRECTIONS])).store_array(&mut square[0]);
        square[DIRECTIONS] = [0.0; 4];
        for (part, tallies) in square[..20].as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let corners = f32x4::load_four_interleaved(simd, tallies.as_flattened());
            *tallies = [[0.0; 4]; 4];
            for (votes, offset) in corners.into_iter().zip([0, 1, below, below + 1]) {
                let total = &mut cells[column + offset].as_chunks_mut().0[part];
                (votes + f32x4::load_array_ref(simd, total)).store_array(total);
            }
        }
    }
}
