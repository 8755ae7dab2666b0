//! The cost of every displacement of every node, and its smoothing along four paths
//! (Hirschmüller's semi-global matching, over displacements in two dimensions).

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i16x32, i32x16};
use fearless_simd_macros::simd;

use super::texture::{STRIDE, Texture, UNIT};
use super::{CELL, COLUMNS, GRID, PLAIN, REACH, ROWS};

/// A cost for each displacement, down and then across.
pub(super) type Costs = [[i16; COLUMNS]; ROWS];

/// The cost of a perfect match is minus this. That of unrelated patches is 0.
pub(super) const PERFECT: f32 = 1000.0;
/// Added to a patch's strength, so that faint patches do not match well by chance.
const DAMPING: f32 = 0.2;
/// What neighbours pay for each pixel that their displacements differ, and the most that they pay.
const ACROSS: i16 = 60;
const DOWN: i16 = 70;
const JUMP: i16 = 700;

/// Each node's patch against every displaced patch of `to`, by Dice's coefficient `2 a.b / (a.a + b.b)`.
#[simd]
pub(super) fn compare<S: Simd>(simd: S, from: &Texture, to: &Texture) -> Vec<Costs> {
    const CELLS: usize = GRID + 1;
    let full = (2.0 * CELL as f32 * UNIT).powi(2);
    let mut costs = vec![[[0; COLUMNS]; ROWS]; GRID * GRID];
    // A patch is four cells, and a cell is in four patches: two rows of cells' products are kept.
    let mut products = vec![[[[0; 16]; 2]; ROWS]; 2 * CELLS];
    let mut known = [usize::MAX; 2 * CELLS];
    for (node, costs) in costs.iter_mut().enumerate().filter(|(node, _)| from.strength(*node) > PLAIN) {
        let (x, y) = (node % GRID, node / GRID);
        let cells = [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)].map(|(x, y)| (y % 2 * CELLS + x, y * STRIDE + x));
        for (slot, cell) in cells {
            if std::mem::replace(&mut known[slot], cell) != cell {
                multiply(simd, from, to, cell * CELL, &mut products[slot]);
            }
        }
        let own = (from.strength(node) + DAMPING) * full;
        for (row, costs) in costs.iter_mut().enumerate() {
            let energies = &to.energy[(y * CELL + row) * STRIDE + x * CELL..][..COLUMNS];
            let mut halves = [i32x16::splat(simd, 0); 2];
            for (half, sum) in halves.iter_mut().enumerate() {
                for (slot, _) in cells {
                    *sum += i32x16::load_array_ref(simd, &products[slot][row][half]);
                }
                let energy = f32x16::from_slice(simd, &energies[16 * half..][..16]) + own;
                // Adding 1.5 x 2^23 leaves the nearest whole number in the low bits.
                let cost = sum.to_float::<f32x16<S>>() * (-2.0 * PERFECT) / energy + 12_582_912.0;
                *sum = cost.bitcast::<i32x16<S>>() - 0x4b40_0000;
            }
            halves[0].saturating_narrow(halves[1]).store_array(costs);
        }
    }
    costs
}

/// The dot product of the cell at `corner` in `from` with each displaced cell of `to`.
#[inline(always)]
fn multiply<S: Simd>(simd: S, from: &Texture, to: &Texture, corner: usize, products: &mut [[[i32; 16]; 2]; ROWS]) {
    let own = corner + REACH[1] * STRIDE + REACH[0];
    for (row, products) in products.iter_mut().enumerate() {
        let mut sums = [i32x16::splat(simd, 0); 2];
        for (from, to) in from.pairs.iter().zip(&to.pairs) {
            let from = &from[own..][..(CELL - 1) * STRIDE + CELL];
            let to = &to[corner + row * STRIDE..][..(CELL - 1) * STRIDE + CELL + COLUMNS - 1];
            for y in 0..CELL {
                for at in y * STRIDE..y * STRIDE + CELL {
                    let pair = i32x16::splat(simd, from[at]).bitcast::<i16x32<S>>();
                    for (half, sum) in sums.iter_mut().enumerate() {
                        let others = i32x16::from_slice(simd, &to[at + 16 * half..][..16]);
                        *sum += pair.pairwise_dot_product(others.bitcast::<i16x32<S>>());
                    }
                }
            }
        }
        sums.into_iter().zip(products).for_each(|(sum, products)| sum.store_array(products));
    }
}

/// Each node's costs, plus the cheapest way to reach each displacement from its four sides.
#[simd]
pub(super) fn smooth<S: Simd>(simd: S, costs: &[Costs]) -> Vec<Costs> {
    let mut totals = costs.to_vec();
    for line in 0..GRID {
        for path in 0..4 {
            let mut carried = [i16x32::splat(simd, 0); ROWS];
            for step in 0..GRID {
                let along = if path % 2 == 0 { step } else { GRID - 1 - step };
                let node = if path < 2 { line * GRID + along } else { along * GRID + line };
                let mut least = i16x32::splat(simd, i16::MAX);
                for ((carried, total), cost) in carried.iter_mut().zip(&mut totals[node]).zip(&costs[node]) {
                    (i16x32::load_array_ref(simd, total) + *carried).store_array(total);
                    let here = *carried + i16x32::load_array_ref(simd, cost);
                    least = least.min(here);
                    let near = here.shift_elements_left::<1>(9999).min(here.shift_elements_right::<1>(9999));
                    let here = here.min(near + ACROSS);
                    let far = here.shift_elements_left::<2>(9999).min(here.shift_elements_right::<2>(9999));
                    *carried = here.min(far + 2 * ACROSS);
                }
                for row in 1..ROWS {
                    carried[row] = carried[row].min(carried[row - 1] + DOWN);
                }
                for row in (1..ROWS).rev() {
                    carried[row - 1] = carried[row - 1].min(carried[row] + DOWN);
                }
                let least = least.reduce_min();
                for carried in &mut carried {
                    *carried = (*carried - least).min(JUMP);
                }
            }
        }
    }
    totals
}

/// The column and row of the least cost, and by how much it beats all that are over two steps away.
#[inline(always)]
pub(super) fn cheapest(costs: &Costs) -> ([usize; 2], i16) {
    let least = |costs: &[i16]| costs.iter().copied().fold(i16::MAX, i16::min);
    let rows = costs.each_ref().map(|row| least(row));
    let best = least(&rows);
    // Of equal costs, the smallest displacement wins.
    let nearest = |costs: &[i16], centre: usize| {
        (0..costs.len()).filter(|at| costs[*at] == best).min_by_key(|at| at.abs_diff(centre)).unwrap_or(centre)
    };
    let row = nearest(&rows, REACH[1]);
    let column = nearest(&costs[row], REACH[0]);
    let rival = |other: usize| match other.abs_diff(row) {
        0..=2 => least(&costs[other][..column.saturating_sub(2)]).min(least(&costs[other][COLUMNS.min(column + 3)..])),
        _ => rows[other],
    };
    ([column, row], (0..ROWS).map(rival).fold(i16::MAX, i16::min) - best)
}
