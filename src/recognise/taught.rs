//! Answering with users' own objects beside the model's categories.

use crate::{Hints, Model, Picture, Prediction, Result};

pub(super) fn predict(model: &Model, picture: &Picture<'_>, hints: Hints<'_>) -> Result<Prediction> {
    model.predict_by_head(picture, hints)
}
