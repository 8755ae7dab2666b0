use serde::{Deserialize, Serialize};

use super::{FeatureMap, Shape};
use crate::kernel::{Activation, Matrix};

/// The affine map from an object's maps to its short descriptor, factored in two to be small.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Reduction {
    /// For each map, the projection that all its cells share.
    pub(crate) cells: Vec<Matrix>,
    /// From all the projected cells, end to end, to the descriptor.
    pub(crate) joined: Matrix,
}

impl Reduction {
    /// Whether it takes maps of these shapes.
    pub(crate) fn takes(&self, shapes: &[Shape]) -> bool {
        let length: usize = shapes.iter().zip(&self.cells).map(|(shape, cell)| shape.cells * cell.outputs()).sum();
        shapes.iter().map(|shape| shape.channels).eq(self.cells.iter().map(Matrix::inputs))
            && length == self.joined.inputs()
    }

    /// Each map's cells through its projection among `cells`, end to end.
    pub(crate) fn join(cells: &[Matrix], maps: &[FeatureMap]) -> Vec<f32> {
        let mut joined = Vec::new();
        for (map, projection) in maps.iter().zip(cells) {
            map.mapped(projection, Activation::Linear).cells().for_each(|cell| joined.extend_from_slice(cell));
        }
        joined
    }

    pub(crate) fn descriptor(&self, maps: &[FeatureMap]) -> Vec<f32> {
        self.joined.map(&Self::join(&self.cells, maps))
    }
}
