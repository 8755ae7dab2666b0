//! Answering with one of the paper's solvers.

use crate::features::Features;
use crate::model::manifold::ManifoldHead;
use crate::{Hints, Picture, Prediction, Result};

pub(super) fn predict(_: &Features, head: &ManifoldHead, _: &Picture<'_>, _: Hints<'_>) -> Result<Prediction> {
    match *head {}
}
