//! Telling categories apart in the style space.

use serde::{Deserialize, Serialize};

use super::solved::{Owner, Styles};
use super::{Dense, dot};
use crate::projector::normalise;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum StyleClassifier {
    /// One against all, on styles of length 1: categories x (style dimensions, then a bias).
    Svm(Dense),
    /// A vote among this many nearest styles.
    Neighbours(usize),
    /// Each category's orthonormal basis `A_k`: rank x style dimensions.
    Subspaces(Vec<Dense>),
}

impl StyleClassifier {
    pub(super) fn fits(&self, categories: usize, dimensions: usize) -> bool {
        match self {
            Self::Svm(planes) => (planes.height(), planes.columns) == (categories, dimensions + 1),
            Self::Neighbours(count) => *count > 0,
            Self::Subspaces(bases) => bases.len() == categories && bases.iter().all(|one| one.columns == dimensions),
        }
    }
}

/// `|s - A A^T s|^2` for an orthonormal `basis`.
pub(super) fn distance_to(basis: &Dense, style: &[f32]) -> f32 {
    dot(style, style) - basis.rows().map(|row| dot(row, style).powi(2)).sum::<f32>()
}

impl Styles {
    /// The cosine between `style` and each owner's.
    pub(super) fn likenesses(&self, style: &[f32]) -> Vec<f32> {
        let length = dot(style, style);
        self.styles.rows().map(|known| dot(known, style) / (dot(known, known) * length).sqrt().max(1e-20)).collect()
    }

    /// A score for each of `categories`, the higher the likelier.
    pub(super) fn classify(&self, style: &[f32], owners: &[Owner], categories: usize) -> Vec<f32> {
        let mut unit = style.to_vec();
        normalise(&mut unit);
        match &self.classifier {
            StyleClassifier::Svm(planes) => {
                unit.push(1.0);
                planes.apply(&unit)
            }
            StyleClassifier::Subspaces(bases) => bases.iter().map(|basis| -distance_to(basis, &unit)).collect(),
            StyleClassifier::Neighbours(count) => {
                let (mut likenesses, mut votes) = (self.likenesses(&unit), vec![0.0; categories]);
                for _ in 0..*count.min(&owners.len()) {
                    let nearest = super::best(&likenesses);
                    // Likeness breaks a tie, and never outweighs a vote.
                    votes[owners[nearest].category] +=
                        (1.0 + 0.4 * likenesses[nearest] / *count as f32) / *count as f32;
                    likenesses[nearest] = f32::MIN;
                }
                votes
            }
        }
    }
}
