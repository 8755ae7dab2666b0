//! Gradient descent with AdamW, on one thread, so that a seed gives the same weights every time.
//!
//! A batch is a slice of rows, end to end.

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};
use fastrand::Rng;

use crate::kernel::{Matrix, Perceptron};

/// A draw from the standard normal distribution.
pub(crate) fn normal(random: &mut Rng) -> f64 {
    (-2.0 * (1.0 - random.f64()).ln()).sqrt() * (std::f64::consts::TAU * random.f64()).cos()
}

/// `values` as a matrix with rows of this length.
pub(crate) fn rows(values: &[f32], length: usize) -> MatRef<'_, f32> {
    MatRef::from_row_major_slice(values, values.len() / length, length)
}

/// The product, row by row.
pub(crate) fn product(left: MatRef<'_, f32>, right: MatRef<'_, f32>) -> Vec<f32> {
    let mut values = vec![0.0; left.nrows() * right.ncols()];
    let output = MatMut::from_row_major_slice_mut(&mut values, left.nrows(), right.ncols());
    matmul(output, Accum::Replace, left, right, 1.0, Par::Seq);
    values
}

/// One step of a run whose rate rises briefly and then falls along a cosine.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub(crate) index: usize,
    pub(crate) count: usize,
    /// The rate at its highest.
    pub(crate) rate: f32,
    /// Weights shrink by this times the rate.
    pub(crate) decay: f32,
}

impl Step {
    /// How far through the run it is, from 0 to 1.
    pub(crate) fn progress(self) -> f32 {
        (self.index as f32 + 0.5) / self.count as f32
    }
}

/// Numbers to learn, with their gradient's running moments.
#[derive(Clone)]
pub(crate) struct Parameter {
    pub(crate) values: Vec<f32>,
    moments: Vec<[f32; 2]>,
}

impl Parameter {
    pub(crate) fn random(count: usize, deviation: f64, random: &mut Rng) -> Self {
        Self {
            values: (0..count).map(|_| (normal(random) * deviation) as f32).collect(),
            moments: vec![[0.0; 2]; count],
        }
    }

    pub(crate) fn descend(&mut self, gradient: &[f32], step: Step) {
        const KEEP: [f32; 2] = [0.9, 0.99];
        let rate = step.rate
            * (step.progress() * 20.0).min(1.0)
            * 0.5
            * (1.0 + (std::f32::consts::PI * step.progress()).cos());
        let [first, second] = KEEP.map(|keep| 1.0 - keep.powf(step.index as f32 + 1.0));
        let (shrink, stride) = (1.0 - rate * step.decay, rate * second.sqrt() / first);
        for ((value, [mean, square]), gradient) in self.values.iter_mut().zip(&mut self.moments).zip(gradient) {
            // The small term keeps an idle weight's moments clear of subnormal numbers, which are slow.
            let gradient = gradient + 1e-15;
            *mean += (1.0 - KEEP[0]) * (gradient - *mean);
            *square += (1.0 - KEEP[1]) * (gradient * gradient - *square);
            *value = *value * shrink - stride * *mean / (square.sqrt() + 1e-9);
        }
    }
}

/// An affine layer.
#[derive(Clone)]
pub(crate) struct Dense {
    inputs: usize,
    /// Outputs x inputs.
    weights: Parameter,
    biases: Parameter,
}

impl Dense {
    /// Outputs start with about `gain` times the deviation of the inputs.
    pub(crate) fn new(inputs: usize, outputs: usize, gain: f64, random: &mut Rng) -> Self {
        let weights = Parameter::random(inputs * outputs, gain / (inputs as f64).sqrt(), random);
        Self { inputs, weights, biases: Parameter::random(outputs, 0.0, random) }
    }

    pub(crate) fn forward(&self, batch: &[f32]) -> Vec<f32> {
        let mut outputs = product(rows(batch, self.inputs), rows(&self.weights.values, self.inputs).transpose());
        for row in outputs.chunks_exact_mut(self.biases.values.len()) {
            row.iter_mut().zip(&self.biases.values).for_each(|(value, bias)| *value += bias);
        }
        outputs
    }

    /// The gradient at the inputs, from that at the outputs.
    pub(crate) fn backward(&self, gradient: &[f32]) -> Vec<f32> {
        product(rows(gradient, self.biases.values.len()), rows(&self.weights.values, self.inputs))
    }

    /// Learns from the `gradient` at the outputs of `batch`.
    pub(crate) fn descend(&mut self, batch: &[f32], gradient: &[f32], step: Step) {
        let outputs = self.biases.values.len();
        self.weights.descend(&product(rows(gradient, outputs).transpose(), rows(batch, self.inputs)), step);
        self.biases.descend(&column_sums(gradient, outputs), Step { decay: 0.0, ..step });
    }

    /// Changes it to take `x` where it took `(x - means) * gains`.
    pub(crate) fn absorb(&mut self, means: &[f32], gains: &[f32]) {
        for (weights, bias) in self.weights.values.chunks_exact_mut(self.inputs).zip(&mut self.biases.values) {
            weights.iter_mut().zip(gains).for_each(|(weight, gain)| *weight *= gain);
            *bias -= weights.iter().zip(means).map(|(weight, mean)| weight * mean).sum::<f32>();
        }
    }

    pub(crate) fn quantise(&self, bits: u32) -> Matrix {
        Matrix::quantise(&self.weights.values, &self.biases.values, bits)
    }

    /// As [`Self::quantise`], for inputs from which `means` have not been taken. The biases make
    /// up for the rounded weights, so large means do no harm.
    pub(crate) fn quantise_uncentred(&self, means: &[f32], bits: u32) -> Matrix {
        let rounded = self.quantise(bits);
        let shift =
            |output| means.iter().enumerate().map(|(input, mean)| rounded.weight(output, input) * mean).sum::<f32>();
        let biases: Vec<f32> =
            self.biases.values.iter().enumerate().map(|(output, bias)| bias - shift(output)).collect();
        Matrix::quantise(&self.weights.values, &biases, bits)
    }
}

pub(crate) fn column_sums(values: &[f32], length: usize) -> Vec<f32> {
    let mut sums = vec![0.0; length];
    for row in values.chunks_exact(length) {
        sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
    }
    sums
}

/// A [`Perceptron`] in training.
#[derive(Clone)]
pub(crate) struct Layers(pub(crate) Vec<Dense>);

impl Layers {
    /// `sizes` has the inputs, each hidden layer, then the outputs.
    pub(crate) fn new(sizes: &[usize], random: &mut Rng) -> Self {
        let gain = |layer: usize| if layer + 2 == sizes.len() { 0.1 } else { 1.0 };
        Self(
            sizes
                .windows(2)
                .enumerate()
                .map(|(layer, pair)| Dense::new(pair[0], pair[1], gain(layer), random))
                .collect(),
        )
    }

    /// One step on `batch`. `blame` turns the outputs into the loss's gradient at them. Returns
    /// the gradient at the inputs if it is `wanted`.
    pub(crate) fn learn(
        &mut self,
        batch: &[f32],
        step: Step,
        wanted: bool,
        blame: impl FnOnce(&mut [f32]),
    ) -> Vec<f32> {
        let mut stack: Vec<Vec<f32>> = Vec::new();
        for layer in &self.0 {
            stack.last_mut().into_iter().flatten().for_each(|value| *value = value.max(0.0));
            stack.push(layer.forward(stack.last().map_or(batch, Vec::as_slice)));
        }
        let mut gradient = stack.pop().unwrap_or_default();
        blame(&mut gradient);
        for layer in self.0.iter_mut().rev() {
            let inputs = stack.pop();
            let mut earlier = if wanted || inputs.is_some() { layer.backward(&gradient) } else { Vec::new() };
            layer.descend(inputs.as_deref().unwrap_or(batch), &gradient, step);
            earlier
                .iter_mut()
                .zip(inputs.iter().flatten())
                .for_each(|(slope, input)| *slope = if *input > 0.0 { *slope } else { 0.0 });
            gradient = earlier;
        }
        gradient
    }

    pub(crate) fn quantise(&self, bits: u32) -> Perceptron {
        let mut hidden: Vec<Matrix> = self.0.iter().map(|layer| layer.quantise(bits)).collect();
        Perceptron { last: hidden.pop().expect("there is a layer"), hidden }
    }
}

/// Deals out `items` in batches, shuffled anew each time round.
pub(crate) fn batches<T: Copy>(mut items: Vec<T>, size: usize, mut random: Rng) -> impl Iterator<Item = Vec<T>> {
    let mut next = items.len();
    std::iter::repeat_with(move || {
        if next + size > items.len() {
            random.shuffle(&mut items);
            next = 0;
        }
        next += size;
        items[next - size..next.min(items.len())].to_vec()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_perceptron_learns_a_curve() {
        let mut random = Rng::with_seed(7);
        let mut layers = Layers::new(&[1, 16, 1], &mut random);
        let inputs: Vec<f32> = (0..21).map(|step| step as f32 / 10.0 - 1.0).collect();
        for index in 0..400 {
            layers.learn(&inputs, Step { index, count: 400, rate: 0.03, decay: 0.0 }, false, |outputs| {
                outputs.iter_mut().zip(&inputs).for_each(|(output, input)| *output -= input * input);
            });
        }
        let mut row = vec![0.0; crate::kernel::LANES];
        row[0] = -0.7;
        assert!((layers.quantise(8).map_rows(row)[0] - 0.49).abs() < 0.03);
    }
}
