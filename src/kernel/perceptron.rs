use serde::{Deserialize, Serialize};

use super::{Activation, Matrix};

/// Matrices in a chain, with a ReLU between each two.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Perceptron {
    pub(crate) hidden: Vec<Matrix>,
    pub(crate) last: Matrix,
}

impl Perceptron {
    /// Whether the matrices join up into a map between vectors of these lengths.
    pub(crate) fn maps(&self, inputs: usize, outputs: usize) -> bool {
        let mut layers = self.hidden.iter().chain([&self.last]);
        layers.try_fold(inputs, |count, layer| (layer.inputs() == count).then(|| layer.outputs())) == Some(outputs)
    }

    /// The map of each padded row of `rows`, as padded rows.
    pub(crate) fn map_rows(&self, rows: Vec<f32>) -> Vec<f32> {
        let rows = self.hidden.iter().fold(rows, |rows, layer| layer.map_rows(&rows, Activation::Relu));
        self.last.map_rows(&rows, Activation::Linear)
    }
}
