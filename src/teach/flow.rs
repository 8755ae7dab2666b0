//! How the object's surface moves between two views, and the views in between.

use super::describe::Stage;
use crate::Picture;

/// The side in pixels of the blocks that are matched.
const BLOCK: usize = 4;

/// In summed levels: the most that two blocks differ by, the cost of each block that a move strays
/// from the expected one, and how far behind the best a move still counts.
const MISMATCH: u16 = 400;
const STRAY_COST: f32 = 5.0;
const NEARLY_BEST: f32 = 12.0;

/// For each block of a stage: colour, the matte, and the strength of edges in four directions.
pub(super) struct Blocks {
    columns: usize,
    values: Vec<[u8; 8]>,
}

impl Blocks {
    pub(super) fn of(stage: &Stage) -> Self {
        let (width, height) = (stage.picture.width() / 2, stage.picture.height() / 2);
        let (colours, matte) = (stage.picture.resized(width, height), stage.matte.resized(width, height));
        let alpha = |at: usize| i32::from(matte.pixels()[at][0]);
        let shade = |at: usize, channel: usize| (i32::from(colours.pixels()[at][channel]) - 128) * alpha(at) / 255;
        let (columns, rows) = (2 * width / BLOCK, 2 * height / BLOCK);
        let mut sums = vec![[0; 8]; columns * rows];
        for at in (0..width * (height - 1)).filter(|at| (at + 1) % width > 0) {
            let step = |a, b| (0..3).map(|channel| (shade(a, channel) - shade(b, channel)).abs()).fold(0, i32::max);
            let [red, green, blue] = [0, 1, 2].map(|channel| shade(at, channel) + 128);
            let edges = [step(at, at + 1), step(at, at + width), step(at, at + width + 1), step(at + 1, at + width)];
            let values = [red, green, blue, alpha(at) * 7 / 10].into_iter().chain(edges);
            let block = &mut sums[at / width / 2 * columns + at % width / 2];
            block.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
        }
        Self { columns, values: sums.iter().map(|sums| sums.map(|sum| (sum / 4).min(255) as u8)).collect() }
    }
}

/// The move in pixels, from one view to the next, of what is at each block halfway between them.
pub(super) struct Flow {
    columns: usize,
    moves: Vec<[f32; 2]>,
    /// How much of each block is the object's, from 0 to 1.
    filled: Vec<f32>,
}

impl Flow {
    /// By matching blocks, as far as a turn of `degrees` moves most of them.
    /// The near side is expected to move left, as a point would that is `radius` pixels from the axis.
    pub(super) fn between(first: &Blocks, second: &Blocks, degrees: f64, radius: f64) -> Self {
        let expected = expected(first, second, -(radius * degrees.to_radians()) as f32 / BLOCK as f32);
        let (columns, count) = (first.columns, first.values.len());
        let across = (0.3 * degrees.to_radians() * columns as f64).ceil() as isize;
        let down = (across / 4).max(1);
        let shifts: Vec<[isize; 2]> = (-down..=down).flat_map(|y| (-across..=across).map(move |x| [x, y])).collect();
        let cost = |&[x, y]: &[isize; 2]| {
            // The rim is empty, so a move past the end of a row may as well wrap onto the next.
            let (back, on) = (y / 2 * columns as isize + x / 2, (y - y / 2) * columns as isize + x - x / 2);
            let at = |index: usize, by: isize| index.saturating_add_signed(by).min(count - 1);
            let differ = |index: usize| {
                let pairs = first.values[at(index, -back)].iter().zip(&second.values[at(index, on)]);
                f32::from(pairs.map(|(a, b)| u16::from(a.abs_diff(*b))).sum::<u16>().min(MISMATCH))
            };
            let mut costs: Vec<f32> = (0..count).map(differ).collect();
            blur(&mut costs, columns, 3);
            let stray = |expected: &f32| STRAY_COST * ((x as f32 - expected).abs() + 3.0 * y.abs() as f32);
            costs.iter_mut().zip(&expected).for_each(|(cost, expected)| *cost += stray(expected));
            costs
        };
        let costs: Vec<Vec<f32>> = shifts.iter().map(cost).collect();
        let mut least = vec![f32::MAX; count];
        costs.iter().for_each(|costs| least.iter_mut().zip(costs).for_each(|(least, cost)| *least = least.min(*cost)));

        // The mean of the moves that match nearly best, and then of the neighbours on the object.
        let [mut xs, mut ys, mut weights] = [(); 3].map(|()| vec![0.0f32; count]);
        for (costs, [x, y]) in costs.iter().zip(shifts) {
            for (at, cost) in costs.iter().enumerate() {
                let weight = (1.0 - (cost - least[at]) / NEARLY_BEST).max(0.0).powi(4);
                (xs[at], ys[at], weights[at]) =
                    (xs[at] + weight * x as f32, ys[at] + weight * y as f32, weights[at] + weight);
            }
        }
        let filled: Vec<f32> =
            first.values.iter().zip(&second.values).map(|(a, b)| (f32::from(a[3]) + f32::from(b[3])) / 510.0).collect();
        for at in 0..count {
            let trust = filled[at] + 0.001;
            (xs[at], ys[at], weights[at]) = (trust * xs[at] / weights[at], trust * ys[at] / weights[at], trust);
        }
        [&mut xs, &mut ys, &mut weights].into_iter().for_each(|plane| blur(plane, columns, 2));
        let moves =
            (0..count).map(|at| [xs[at], ys[at]].map(|sum| BLOCK as f32 * sum / weights[at].max(1e-6))).collect();
        Self { columns, moves, filled }
    }

    /// How far the near side moves to the left, summed over the object, in pixels cubed. A camera
    /// is seldom below what it films, so the lower part counts as the nearer.
    pub(super) fn leftwards(&self) -> f32 {
        let rows = (self.moves.len() / self.columns) as f32;
        let nearness = |at: usize| 1.0 + 2.0 * (2.0 * ((at / self.columns) as f32 + 0.5) / rows - 1.0);
        self.moves.iter().zip(&self.filled).enumerate().map(|(at, ([x, _], filled))| -x * filled * nearness(at)).sum()
    }

    /// `picture` with each part moved on by `share` of the flow.
    pub(super) fn carry(&self, picture: &Picture<'_>, share: f32) -> Picture<'static> {
        let (width, height, rows) = (picture.width(), picture.height(), self.moves.len() / self.columns);
        let near = |at: usize, count: usize| {
            let place = ((at as f32 + 0.5) / BLOCK as f32 - 0.5).clamp(0.0, count as f32 - 1.001);
            (place as usize, place - (place as usize) as f32)
        };
        Picture::from_fn(width, height, |x, y| {
            let ((column, right), (row, lower)) = (near(x, self.columns), near(y, rows));
            let [dx, dy] = [0, 1].map(|axis| {
                let along = |row: usize| {
                    let pair = &self.moves[row * self.columns + column..];
                    pair[0][axis] + right * (pair[1][axis] - pair[0][axis])
                };
                share * (along(row) + lower * (along(row + 1) - along(row)))
            });
            let (x, y) =
                (((x as f32 + 0.5 - dx) as usize).min(width - 1), ((y as f32 + 0.5 - dy) as usize).min(height - 1));
            let [red, green, blue, _] = picture.pixels()[y * width + x];
            [red, green, blue]
        })
    }
}

/// For each block, how far across it would move if each row of the object were a cylinder's: the
/// ends follow the outline, and the middle moves `bulge` blocks more in the widest row.
fn expected(first: &Blocks, second: &Blocks, bulge: f32) -> Vec<f32> {
    let columns = first.columns;
    let span = |row: &[[u8; 8]]| {
        let filled = |block: &[u8; 8]| block[3] > 40;
        Some([row.iter().position(filled)? as f32 - 0.5, row.iter().rposition(filled)? as f32 + 0.5])
    };
    let rows = first.values.chunks_exact(columns).zip(second.values.chunks_exact(columns));
    let spans: Vec<_> = rows.map(|(first, second)| span(first).zip(span(second))).collect();
    let width = |(a, b): &([f32; 2], [f32; 2])| (a[1] - a[0] + b[1] - b[0]) / 2.0;
    let widest = spans.iter().flatten().map(width).fold(1.0, f32::max);
    let moved = |at: usize| {
        let Some(pair @ (a, b)) = &spans[at / columns] else { return 0.0 };
        let along = (((at % columns) as f32 - (a[0] + b[0]) / 2.0) / width(pair)).clamp(0.0, 1.0);
        let outline = (b[0] - a[0]) * (1.0 - along) + (b[1] - a[1]) * along;
        outline + bulge * width(pair) / widest * 2.0 * (along * (1.0 - along)).sqrt()
    };
    (0..first.values.len()).map(moved).collect()
}

/// Averages each value with those up to `radius` away in a grid, twice over.
fn blur(values: &mut [f32], columns: usize, radius: usize) {
    for stride in [1, columns, 1, columns] {
        let source = values.to_vec();
        for offset in (1..=radius).map(|step| (step * stride).min(source.len())) {
            values.iter_mut().zip(&source[offset..]).for_each(|(sum, value)| *sum += value);
            values[offset..].iter_mut().zip(&source).for_each(|(sum, value)| *sum += value);
        }
        values.iter_mut().for_each(|sum| *sum /= (2 * radius + 1) as f32);
    }
}
