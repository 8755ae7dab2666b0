//! Kouskouridas and Gasteratos's method, what they compare it with, and one repair of it.
//!
//! Each turns a pair into a short vector, whitens that and regresses the turn from it.

mod gas;

pub(super) use gas::Bunches;
use gas::{CLUSTERS, squared_distance};
use serde::{Deserialize, Serialize};

use super::Method;
use super::align::Alignment;
use super::consensus::by_homography;
use super::flow::SIDE;
use super::plane::{Plane, luma};
use super::sift::Match;
use super::view::{View, longest_side};
use crate::kernel::{Matrix, Perceptron, padded};

/// The paper's tracking span: the turns that the regressors learn, and the most that they answer.
pub(super) const SPAN_DEGREES: f32 = 30.0;
/// The side of the grey pictures that PCA starts from.
const THUMBNAIL: usize = 16;

/// One for each method but the default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Regressors(pub(super) Vec<(Method, Regressor)>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Regressor {
    /// `Λ^(-1/2) U^T (x - mean)` (Eq. 3). For PCA it keeps only the leading components.
    pub(super) whitening: Matrix,
    pub(super) curve: Curve,
    /// The error that 90% of the training pairs were within.
    pub(super) uncertainty: f32,
}

/// The paper's `g`, from a whitened input to degrees.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Curve {
    /// A sum of Gaussians of one `width`, with a weight for each of `centres`.
    Radial { centres: Vec<Vec<f32>>, width: f32, weights: Vec<f32> },
    /// Its output is a share of [`SPAN_DEGREES`].
    Perceptron(Perceptron),
}

pub(super) fn gaussian(input: &[f32], centre: &[f32], width: f32) -> f32 {
    (-0.5 * squared_distance(input, centre) / (width * width)).max(-30.0).exp()
}

impl Regressor {
    /// Half the difference between the answers for a pair and for the swapped pair.
    pub(super) fn estimate(&self, inputs: &[Vec<f32>; 2]) -> f32 {
        let [there, back] = inputs.each_ref().map(|input| {
            let mut white = self.whitening.map(input);
            match &self.curve {
                Curve::Radial { centres, width, weights } => {
                    centres.iter().zip(weights).map(|(centre, weight)| weight * gaussian(&white, centre, *width)).sum()
                }
                Curve::Perceptron(perceptron) => {
                    white.resize(padded(white.len()), 0.0);
                    perceptron.map_rows(white)[0] * SPAN_DEGREES
                }
            }
        });
        ((there - back) / 2.0f32).clamp(-SPAN_DEGREES, SPAN_DEGREES)
    }
}

impl Regressors {
    /// The turn and its uncertainty, unless too few matches agree.
    pub(super) fn estimate(&self, method: Method, views: [&View; 2], alignment: &Alignment) -> Option<(f32, f32)> {
        let (_, regressor) = self.0.iter().find(|(other, _)| *other == method)?;
        Some((regressor.estimate(&inputs(method, views, alignment)?), regressor.uncertainty))
    }
}

/// The matches that `method` works from.
pub(super) fn kept_matches(method: Method, views: [&View; 2], alignment: &Alignment) -> Vec<Match> {
    match method {
        Method::Paper | Method::Perceptron => {
            by_homography(&alignment.candidates, 0.025 * longest_side(views[1].object()) as f32)
        }
        _ => alignment.matches.clone(),
    }
}

/// The regressor's input `x` for the pair, and for the swapped pair.
pub(super) fn inputs(method: Method, views: [&View; 2], alignment: &Alignment) -> Option<[Vec<f32>; 2]> {
    if method == Method::Pca {
        let [first, second] = [0, 1].map(|side| {
            let grey =
                Plane::of(&views[side].picture.resample(alignment.overlay.windows[side], THUMBNAIL, THUMBNAIL), luma);
            let brightness = grey.mean() + 1.0;
            grey.values.into_iter().map(|value| value / brightness).collect::<Vec<_>>()
        });
        return Some([[&first[..], &second].concat(), [second, first].concat()]);
    }
    let centres = Bunches::new(&kept_matches(method, views, alignment))?.centres;
    // In half widths of each photo's window, so that a change of scale is not a change of shape.
    let [first, second] = [0, 1].map(|side| {
        centres.map(|centre| alignment.overlay.in_window(side, centre[side]).map(|at| 2.0 * at / SIDE as f32))
    });
    let describe = if method == Method::Displacement { displacements } else { anchor_distances };
    Some([describe(first, second), describe(second, first)])
}

type Places = [[f32; 2]; CLUSTERS];

/// Each cluster's squared distance to the anchor (Eq. 1), nearest first, in one photo and then the other.
fn anchor_distances(first: Places, second: Places) -> Vec<f32> {
    let mut distances: Vec<[f32; 2]> =
        (1..CLUSTERS).map(|at| [first, second].map(|places| squared_distance(&places[at], &places[0]))).collect();
    distances.sort_by(|a, b| (a[0] + a[1]).total_cmp(&(b[0] + b[1])));
    distances.into_flattened()
}

/// Each cluster's place and signed displacement, left to right, less the means of both.
fn displacements(first: Places, second: Places) -> Vec<f32> {
    let mut rows: Vec<[f32; 4]> = (first.iter().zip(second))
        .map(|(from, to)| [(from[0] + to[0]) / 2.0, (from[1] + to[1]) / 2.0, to[0] - from[0], to[1] - from[1]])
        .collect();
    rows.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let means = [0, 1, 2, 3].map(|at| rows.iter().map(|row| row[at]).sum::<f32>() / CLUSTERS as f32);
    // The last row follows from the others.
    rows[..CLUSTERS - 1].iter().flat_map(|row| [0, 1, 2, 3].map(|at| row[at] - means[at])).collect()
}
