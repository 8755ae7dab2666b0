//! The same HOG in plain arithmetic, for the tests to compare with.

use super::normalise::{CLIP, ENERGY_SCALE, EPSILON};
use super::{CELL, DIRECTIONS};
use crate::Picture;

pub(super) fn hog(picture: &Picture<'_>) -> Vec<f32> {
    let [rows, columns] = [picture.height(), picture.width()].map(|side| (side as f32 / CELL as f32).round() as usize);
    let value = |x: usize, y: usize, channel: usize| f64::from(picture.pixels()[y * picture.width() + x][channel]);
    let mut votes = vec![vec![[0.0f32; DIRECTIONS]; columns]; rows];
    for y in 1..picture.height().min(rows * CELL) - 1 {
        for x in 1..picture.width().min(columns * CELL) - 1 {
            let (dx, dy) = (0..3)
                .map(|c| (value(x + 1, y, c) - value(x - 1, y, c), value(x, y + 1, c) - value(x, y - 1, c)))
                .max_by_key(|(dx, dy)| (dx * dx + dy * dy) as u32)
                .unwrap();
            // A vertical gradient lies between two directions, and takes the earlier.
            let direction = ((dy.atan2(dx).to_degrees() + 360.0 - 1e-9) / 20.0).round() as usize % DIRECTIONS;
            let share = |pixel: usize, cell: usize| {
                (1.0 - ((pixel as f32 + 0.5) / CELL as f32 - 0.5 - cell as f32).abs()).max(0.0)
            };
            for (row, cells) in votes.iter_mut().enumerate() {
                for (column, cell) in cells.iter_mut().enumerate() {
                    cell[direction] += share(y, row) * share(x, column) * dx.hypot(dy) as f32;
                }
            }
        }
    }
    let unsigned = |row: usize, column: usize| -> [f32; 9] {
        std::array::from_fn(|direction| votes[row][column][direction] + votes[row][column][direction + 9])
    };
    let energy = |row, column| unsigned(row, column).iter().map(|vote| vote * vote).sum::<f32>();
    let mut channels = Vec::new();
    for (row, cells) in votes.iter().enumerate().take(rows - 1).skip(1) {
        for (column, signed) in cells.iter().enumerate().take(columns - 1).skip(1) {
            let norms = [(row, column), (row - 1, column), (row, column - 1), (row - 1, column - 1)].map(|(r, c)| {
                (energy(r, c) + energy(r, c + 1) + energy(r + 1, c) + energy(r + 1, c + 1) + EPSILON).sqrt()
            });
            for vote in signed.iter().chain(&unsigned(row, column)) {
                channels.push(norms.iter().map(|norm| 0.5 * (vote / norm).min(CLIP)).sum());
            }
            channels.extend(
                norms.map(|norm| signed.iter().map(|vote| ENERGY_SCALE * (vote / norm).min(CLIP)).sum::<f32>()),
            );
        }
    }
    channels
}
