//! What dense matching compares: local contrast, with the brightness taken out.

use super::{CELL, COLUMNS, GRID, REACH, SIDE};
use crate::turn::plane::{Plane, luma};
use crate::{Picture, Region};

/// The width of a padded plane.
pub(super) const STRIDE: usize = SIDE + COLUMNS;
/// What a channel's 1 is stored as.
pub(super) const UNIT: f32 = 512.0;

/// A square window of a picture, at [`SIDE`] pixels.
pub(in crate::turn) struct Texture {
    /// Six channels in pairs of `i16`, padded by [`REACH`] so that every displacement can be read.
    pub(super) pairs: [Vec<i32>; 3],
    /// The sum of the channels' squares over the patch whose top left is at each padded pixel.
    pub(super) energy: Vec<f32>,
    /// Brightness and two opponent colours at each node, as multiples of the mean brightness.
    pub(in crate::turn) colours: Vec<[f32; 3]>,
    /// The first and last edge in each row of pixels, from the window's centre: the silhouette, on a plain background.
    pub(in crate::turn) spans: Vec<Option<[f32; 2]>>,
}

impl Texture {
    pub(in crate::turn) fn new(picture: &Picture<'_>, window: Region) -> Self {
        let patch = picture.resample(window, SIDE, SIDE);
        let planes = [
            Plane::of(&patch, luma),
            Plane::of(&patch, |[red, green, _]| 0.7 * (red - green)),
            Plane::of(&patch, |[red, green, blue]| 0.35 * (red + green) - 0.7 * blue),
        ];
        let brightness = planes[0].mean() + 1.0;
        let smooth = [0, 1, 2].map(|at| planes[at].blurred(2.0));
        let [light, warm, yellow] = [0, 1, 2].map(|at| planes[at].with(&smooth[at], |a, b| 1.5 * (a - b)));
        let [across, down] = planes[0].slopes();
        let edges = across.with(&down, |a, b| (a * a + b * b).sqrt());
        let ridges = edges.with(&edges.blurred(2.0), |a, b| a - b);
        let spans = spans(&edges);
        let channels = [[across, down], [light, ridges], [warm, yellow]];

        let power = channels.each_ref().map(|[a, b]| a.with(b, |a, b| a * a + b * b));
        let power = power[0].with(&power[1], |a, b| a + b).with(&power[2], |a, b| a + b);
        // Faint marks count nearly as much as an outline, down to the noise.
        let noise = (0.02 * power.mean()).max(4.0);
        let mut gains = power.with(&power.blurred(1.0), |_, power| UNIT / (power + noise).sqrt());
        let [left, top, right, bottom] = picture.frame().carried(window, patch.frame()).edges().map(|edge| edge as f32);
        for (at, gain) in gains.values.iter_mut().enumerate() {
            let (x, y) = ((at % SIDE) as f32, (at / SIDE) as f32);
            *gain *= f32::from(x >= left && x + 1.0 <= right && y >= top && y + 1.0 <= bottom);
        }

        let padded = |at: usize| (at / SIDE + REACH[1]) * STRIDE + at % SIDE + REACH[0];
        let size = STRIDE * (SIDE + 2 * REACH[1]);
        let mut squares = vec![0.0; size];
        let pairs = channels.map(|[one, other]| {
            let mut words = vec![0; size];
            for (at, ((a, b), gain)) in one.values.iter().zip(&other.values).zip(&gains.values).enumerate() {
                let (a, b) = ((a * gain) as i32, (b * gain) as i32);
                words[padded(at)] = a & 0xffff | b << 16;
                squares[padded(at)] += (a * a + b * b) as f32;
            }
            words
        });
        let colour = |node: usize| {
            let [x, y] = [node % GRID, node / GRID].map(|at| (at + 1) * CELL);
            smooth.each_ref().map(|plane| plane.at(x, y) / brightness)
        };
        let energy = run_sums(&run_sums(&squares, 1), STRIDE);
        Self { pairs, energy, colours: (0..GRID * GRID).map(colour).collect(), spans }
    }

    /// The mean square of the channels over a node's patch: 0 where it is plain, about 1 on texture.
    pub(in crate::turn) fn strength(&self, node: usize) -> f32 {
        let at = (node / GRID * CELL + REACH[1]) * STRIDE + node % GRID * CELL + REACH[0];
        self.energy[at] / (2.0 * CELL as f32 * UNIT).powi(2)
    }
}

fn spans(edges: &Plane) -> Vec<Option<[f32; 2]>> {
    let threshold = (0.8 * edges.mean()).max(4.0);
    let span = |y: usize| {
        let row = edges.row(y.clamp(1, SIDE - 2));
        let (first, last) =
            (row.iter().position(|edge| *edge > threshold)?, row.iter().rposition(|edge| *edge > threshold)?);
        // Where the threshold is crossed, between pixels. A row's end pixels hold no edge.
        let past = |inner: usize, outer: usize| (row[inner] - threshold) / (row[inner] - row[outer]);
        let ends = [first as f32 - past(first, first - 1), last as f32 + past(last, last + 1)];
        Some(ends.map(|x| x + 0.5 - SIDE as f32 / 2.0))
    };
    (0..SIDE).map(span).collect()
}

/// The sum of a patch's length of values, `step` apart, from each place on.
fn run_sums(values: &[f32], step: usize) -> Vec<f32> {
    let mut sums = values.to_vec();
    for offset in 1..2 * CELL {
        sums.iter_mut().zip(&values[offset * step..]).for_each(|(sum, value)| *sum += value);
    }
    sums
}
