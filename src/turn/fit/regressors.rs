//! Fitting the paper's regressors.

use fastrand::Rng;
use nalgebra::{DMatrix, DVector};

use super::lessons::occlusion;
use super::spin::Spin;
use super::spoil::hidden;
use crate::fit::descent::{Layers, Step, batches};
use crate::kernel::Matrix;
use crate::turn::Method;
use crate::turn::align::Alignment;
use crate::turn::paper::{Curve, Regressor, Regressors, SPAN_DEGREES, gaussian, inputs};
use crate::turn::view::View;
use crate::{Error, Result};

/// The Gaussians of an RBF network.
const CENTRES: usize = 200;
/// The most components that whitening keeps.
const COMPONENTS: usize = 32;

/// A method's inputs for a pair and for the swapped pair, and the turn.
pub(super) struct Example {
    method: Method,
    inputs: [Vec<f32>; 2],
    turn: f32,
}

/// Every method's examples from `count` of the spin's frames, each with a clear partner and a partly hidden one.
pub(super) fn draw(spin: &Spin, count: usize, random: &mut Rng) -> Vec<Example> {
    let mut examples = Vec::new();
    for _ in 0..count {
        let from = random.usize(..spin.frames.len());
        let first = View::whole(&spin.frames[from].1);
        for share in [0.0, occlusion(random)] {
            let Some(to) = spin.partner(from, 0.0..=SPAN_DEGREES.into(), random) else { continue };
            let views = [&first, &View::whole(&hidden(&spin.frames[to].1, share, random))];
            let Some(alignment) = Alignment::new(views) else { continue };
            let example = |&method| {
                Some(Example { method, inputs: inputs(method, views, &alignment)?, turn: spin.turn(from, to) as f32 })
            };
            examples.extend(Method::ALL[1..].iter().filter_map(example));
        }
    }
    examples
}

pub(super) fn fit(examples: &[Example], random: &mut Rng) -> Result<Regressors> {
    let one = |&method: &Method| {
        let examples: Vec<&Example> = examples.iter().filter(|example| example.method == method).collect();
        if examples.len() < 20 {
            return Err(Error::Data(format!("too few pairs have matches to fit the {} method", method.name())));
        }
        let rows: Vec<&[f32]> = examples.iter().flat_map(|example| &example.inputs).map(Vec::as_slice).collect();
        let turns: Vec<f32> = examples.iter().flat_map(|example| [example.turn, -example.turn]).collect();
        let whitening = whitening(&rows);
        let white: Vec<Vec<f32>> = rows.iter().map(|row| whitening.map(row)).collect();
        let curve = match method {
            Method::Perceptron | Method::Pca => perceptron(&white, &turns, random),
            _ => radial(&white, &turns, random),
        };
        let regressor = Regressor { whitening, curve, uncertainty: 0.0 };
        let mut errors: Vec<f32> =
            examples.iter().map(|one| (regressor.estimate(&one.inputs) - one.turn).abs()).collect();
        errors.sort_by(f32::total_cmp);
        Ok((method, Regressor { uncertainty: errors[errors.len() * 9 / 10], ..regressor }))
    };
    Method::ALL[1..].iter().map(one).collect::<Result<_>>().map(Regressors)
}

/// Eq. 2 and 3.
fn whitening(rows: &[&[f32]]) -> Matrix {
    // Inputs x examples.
    let mut data = DMatrix::from_vec(rows[0].len(), rows.len(), rows.concat());
    let mean = data.column_mean();
    data.column_iter_mut().for_each(|mut column| column -= &mean);
    let eigen = (&data * data.transpose() / (rows.len() - 1) as f32).symmetric_eigen();
    let mut order: Vec<usize> = (0..mean.len()).collect();
    order.sort_by(|a, b| eigen.eigenvalues[*b].total_cmp(&eigen.eigenvalues[*a]));
    let axes: Vec<DVector<f32>> = (order.into_iter().take(COMPONENTS))
        .map(|at| eigen.eigenvectors.column(at) / eigen.eigenvalues[at].max(1e-8).sqrt())
        .collect();
    let weights: Vec<f32> = axes.iter().flatten().copied().collect();
    let bits = if mean.len() > COMPONENTS { 8 } else { 12 };
    Matrix::quantise(&weights, &axes.iter().map(|axis| -axis.dot(&mean)).collect::<Vec<_>>(), bits)
}

/// Gaussians on examples drawn at random, weighted by ridge regression.
fn radial(inputs: &[Vec<f32>], turns: &[f32], random: &mut Rng) -> Curve {
    // Coarse centres take half the room in the file.
    let coarse = |input: &Vec<f32>| input.iter().map(|value| (value * 32.0).round() / 32.0).collect();
    let centres: Vec<Vec<f32>> = random.choose_multiple(inputs, CENTRES).into_iter().map(coarse).collect();
    let width = 0.7 * (inputs[0].len() as f32).sqrt();
    // Centres x examples.
    let design = DMatrix::from_fn(centres.len(), inputs.len(), |centre, at| {
        f64::from(gaussian(&inputs[at], &centres[centre], width))
    });
    let normal = &design * design.transpose() + DMatrix::identity(centres.len(), centres.len()) * 0.01;
    let moments = design * DVector::from_column_slice(turns).cast::<f64>();
    let weights = normal.cholesky().expect("a ridge makes the matrix positive definite").solve(&moments);
    Curve::Radial { centres, width, weights: weights.iter().map(|weight| *weight as f32).collect() }
}

/// Two hidden layers, by least squares.
fn perceptron(inputs: &[Vec<f32>], turns: &[f32], random: &mut Rng) -> Curve {
    const BATCH: usize = 32;
    let mut layers = Layers::new(&[inputs[0].len(), 64, 32, 1], random);
    let count = 20 * inputs.len() / BATCH;
    for (index, batch) in batches((0..inputs.len()).collect(), BATCH, random.fork()).take(count).enumerate() {
        let rows: Vec<f32> = batch.iter().flat_map(|at| &inputs[*at]).copied().collect();
        layers.learn(&rows, Step { index, count, rate: 0.003, decay: 0.1 }, false, |outputs| {
            outputs.iter_mut().zip(&batch).for_each(|(output, at)| *output -= turns[*at] / SPAN_DEGREES);
        });
    }
    Curve::Perceptron(layers.quantise(8))
}
