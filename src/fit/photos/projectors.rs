//! Learning the reduction, the view-specific projectors and the regressor together.
//!
//! The paper's `V_i` spans how every training object looks from view `i`. An everyday photo shows
//! its object only once, so here each basis is instead moved, on the Grassmannian, to where its
//! energy best tells its category and view from all the others.

use fastrand::Rng;

use super::crops::{Content, Crop};
use super::recipe::Recipe;
use super::stored::{Dropout, standardisation};
use crate::fit::descent::{Dense, Layers, Parameter, Step, batches, column_sums, product, rows};
use crate::kernel::{Matrix, Perceptron, softmax};
use crate::model::photo::regressed;
use crate::projector::{Bank, normalise};
use crate::{Azimuth, Progress};

pub(super) struct Projectors {
    pub(super) joined: Matrix,
    pub(super) bank: Bank,
    pub(super) biases: Vec<f32>,
    pub(super) regressor: Perceptron,
}

const BATCH: usize = 256;
/// Projectors for everything that is none of the categories.
const CLUTTER: usize = 16;
/// How tightly a measured azimuth, and a four-way one, are spread over the views.
const CONCENTRATIONS: [f64; 2] = [20.0, 5.0];

pub(super) fn steps(crops: usize, epochs: usize) -> usize {
    (crops * epochs / BATCH).max(200)
}

/// `gains` says how much each joined value counts.
pub(super) fn fit(
    crops: Vec<&Crop>,
    gains: &[f32],
    categories: usize,
    recipe: &Recipe,
    progress: &dyn Progress,
) -> Projectors {
    let mut random = Rng::with_seed(recipe.seed);
    let (means, _) = standardisation(crops.iter().map(|crop| &crop.joined));
    let (length, outputs) = (recipe.dimensions + recipe.extra_dimensions, regressed::ELEVATIONS + categories);
    let mut joined = Dense::new(means.len(), length, 0.3, &mut random);
    let mut search = Search::new(categories * recipe.views + CLUTTER, recipe, &mut random);
    let mut regressor = Layers::new(&[length, 160, outputs], &mut random);

    let count = steps(crops.len(), recipe.epochs);
    let (mut dropout, mut batch) = (Dropout::new(recipe.dropout, means.len(), random.fork()), Vec::new());
    for (index, crops) in batches(crops, BATCH, random).take(count).enumerate() {
        let step = Step { index, count, rate: recipe.rate, decay: recipe.decay };
        batch.clear();
        crops.iter().for_each(|crop| dropout.gather(&crop.joined, &means, gains, &mut batch));
        let descriptors = joined.forward(&batch);
        let mut gradient = regressor.learn(&descriptors, Step { decay: 0.05, ..step }, true, |values| {
            values
                .chunks_exact_mut(outputs)
                .zip(&crops)
                .for_each(|(values, crop)| blame_regressor(values, crop, recipe.regression_weight));
        });
        search.learn(&descriptors, &mut gradient, length, step, |row, scores| {
            blame_projectors(scores, crops[row], categories, recipe.views)
        });
        joined.descend(&batch, &gradient, Step { rate: step.rate * 0.25, ..step });
        progress.advance();
    }
    joined.absorb(&vec![0.0; gains.len()], gains);
    Projectors {
        joined: joined.quantise_uncentred(&means, recipe.bits),
        bank: Bank::new(&search.bases.values, vec![recipe.rank; search.biases.values.len()], (recipe.bits + 1).min(8)),
        biases: search.biases.values,
        regressor: regressor.quantise(8),
    }
}

/// The bank in training.
struct Search {
    /// Projectors x rank x dimensions, each projector's rows orthonormal.
    bases: Parameter,
    biases: Parameter,
    dimensions: usize,
    rank: usize,
    sharpness: f32,
}

impl Search {
    fn new(count: usize, &Recipe { dimensions, rank, sharpness, .. }: &Recipe, random: &mut Rng) -> Self {
        let mut bases = Parameter::random(count * rank * dimensions, 1.0, random);
        bases.values.chunks_exact_mut(rank * dimensions).for_each(|basis| orthonormalise(basis, dimensions));
        Self { bases, biases: Parameter::random(count, 0.0, random), dimensions, rank, sharpness }
    }

    /// One step on `descriptors`, rows of `length`, adding its share to their `gradient`. `blame`
    /// turns a row's scores into the loss's gradient at them.
    fn learn(
        &mut self,
        descriptors: &[f32],
        gradient: &mut [f32],
        length: usize,
        step: Step,
        mut blame: impl FnMut(usize, &mut [f32]),
    ) {
        let (dimensions, count) = (self.dimensions, self.biases.values.len());
        let mut units: Vec<f32> =
            descriptors.chunks_exact(length).flat_map(|row| &row[..dimensions]).copied().collect();
        let norms: Vec<f32> = units.chunks_exact_mut(dimensions).map(normalise).collect();
        let mut coordinates = product(rows(&units, dimensions), rows(&self.bases.values, dimensions).transpose());
        let score = |(own, bias): (&[f32], &f32)| self.sharpness * dot(own, own) + bias;
        let mut scores: Vec<f32> =
            coordinates.chunks_exact(self.rank).zip(self.biases.values.iter().cycle()).map(score).collect();
        scores.chunks_exact_mut(count).enumerate().for_each(|(row, scores)| blame(row, scores));
        for (own, slope) in coordinates.chunks_exact_mut(self.rank).zip(&scores) {
            own.iter_mut().for_each(|value| *value *= 2.0 * self.sharpness * slope);
        }

        let slopes = rows(&coordinates, count * self.rank);
        let mut at_units = product(slopes, rows(&self.bases.values, dimensions));
        for (row, (slope, unit)) in
            at_units.chunks_exact_mut(dimensions).zip(units.chunks_exact(dimensions)).enumerate()
        {
            reject(slope, unit);
            gradient[row * length..].iter_mut().zip(slope).for_each(|(total, slope)| *total += *slope / norms[row]);
        }
        // Only a move out of a subspace changes it.
        let mut at_bases = product(slopes.transpose(), rows(&units, dimensions));
        for (slopes, basis) in at_bases
            .chunks_exact_mut(self.rank * dimensions)
            .zip(self.bases.values.chunks_exact(self.rank * dimensions))
        {
            slopes
                .chunks_exact_mut(dimensions)
                .for_each(|slope| basis.chunks_exact(dimensions).for_each(|unit| reject(slope, unit)));
        }
        let step = Step { rate: step.rate * 2.0, decay: 0.0, ..step };
        self.bases.descend(&at_bases, step);
        self.bases.values.chunks_exact_mut(self.rank * dimensions).for_each(|basis| orthonormalise(basis, dimensions));
        self.biases.descend(&column_sums(&scores, count), step);
    }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    // Separate sums, so that the loop can use vector instructions.
    let ((a, a_rest), (b, b_rest), mut sums) = (a.as_chunks::<8>(), b.as_chunks::<8>(), [0.0; 8]);
    a.iter().zip(b).for_each(|(a, b)| (0..8).for_each(|lane| sums[lane] += a[lane] * b[lane]));
    sums.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

/// Takes from `vector` its part along `unit`.
fn reject(vector: &mut [f32], unit: &[f32]) {
    let along = dot(vector, unit);
    vector.iter_mut().zip(unit).for_each(|(value, unit)| *value -= along * unit);
}

fn orthonormalise(basis: &mut [f32], dimensions: usize) {
    for start in (0..basis.len()).step_by(dimensions) {
        let (earlier, rest) = basis.split_at_mut(start);
        earlier.chunks_exact(dimensions).for_each(|unit| reject(&mut rest[..dimensions], unit));
        normalise(&mut rest[..dimensions]);
    }
}

/// Turns the projectors' `scores` into the gradient of their cross-entropy. Without an azimuth,
/// any view of the right category will do.
fn blame_projectors(scores: &mut [f32], crop: &Crop, categories: usize, views: usize) {
    softmax(scores);
    let right = match crop.content {
        Content::Unclear => return scores.fill(0.0),
        Content::Other => &mut scores[categories * views..],
        Content::Known(category) => &mut scores[category * views..][..views],
    };
    let target: Vec<f32> = crop.azimuth.map_or(right.to_vec(), |azimuth| {
        let concentration = CONCENTRATIONS[usize::from(crop.coarse)];
        (0..views).map(|view| Azimuth::nth(view, views).closeness(azimuth, concentration) as f32).collect()
    });
    let total: f32 = target.iter().sum();
    right.iter_mut().zip(target).for_each(|(chance, target)| *chance -= target / total);
    scores.iter_mut().for_each(|slope| *slope *= crop.weight);
}

/// Turns the regressor's values into the gradient of their loss: Huber's, and cross-entropy for the overlap.
fn blame_regressor(values: &mut [f32], crop: &Crop, weight: f32) {
    let mut truths = vec![None; values.len()];
    if let Some(nudges) = crop.nudges {
        truths[regressed::NUDGES..][..4].copy_from_slice(&nudges.map(Some));
    }
    if let Content::Known(category) = crop.content {
        truths[regressed::ELEVATIONS + category] = crop.elevation;
    }
    let overlap = 4.0 * (1.0 / (1.0 + (-values[regressed::OVERLAP]).exp()) - crop.overlap);
    values
        .iter_mut()
        .zip(truths)
        .for_each(|(value, truth)| *value = truth.map_or(0.0, |truth| (2.0 * (*value - truth)).clamp(-1.0, 1.0)));
    values[regressed::OVERLAP] = overlap;
    values.iter_mut().for_each(|slope| *slope *= weight * crop.weight);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bases_stay_orthonormal_while_they_learn() {
        let mut random = Rng::with_seed(8);
        let recipe = Recipe { dimensions: 12, rank: 3, ..Recipe::default() };
        let mut search = Search::new(4, &recipe, &mut random);
        let descriptors = Parameter::random(4 * 12, 1.0, &mut random).values;
        let mut chances = [0.0; 4];
        for index in 0..100 {
            search.learn(
                &descriptors,
                &mut [0.0; 48],
                12,
                Step { index, count: 100, rate: 0.01, decay: 0.0 },
                |row, scores| {
                    softmax(scores);
                    chances[row] = scores[row];
                    scores[row] -= 1.0;
                },
            );
        }
        assert!(chances.iter().all(|chance| *chance > 0.9), "{chances:?}");
        for basis in search.bases.values.chunks(3 * 12) {
            let products = product(rows(basis, 12), rows(basis, 12).transpose());
            assert!(products.iter().enumerate().all(|(at, value)| (value - f32::from(at % 4 == 0)).abs() < 1e-5));
        }
    }
}
