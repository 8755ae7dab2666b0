//! Adding an object from one descriptor, with no change to the projectors.

use super::classifier::StyleClassifier;
use super::solved::{Owner, ReadOut};
use super::{Dense, Manifold, dot};
use crate::projector::normalise;
use crate::{Error, Result};

impl Manifold {
    /// Adds the object that `descriptor` shows to `category`, which may be new. Its style is read at
    /// its best view, and stands for it from every side. Returns that style.
    ///
    /// Fails, changing nothing, unless the bank is of view-specific projectors.
    pub fn add(&mut self, descriptor: &[f32], category: &str, instance: Option<&str>) -> Result<Vec<f32>> {
        self.style_space()?;
        let reading = self.read(descriptor)?;
        let style = reading.style.filter(|style| dot(style, style) > 1e-12);
        let style = style.ok_or_else(|| Error::Input("the photo shows nothing to learn from".into()))?;
        let category = self.categories.iter().position(|known| known == category).unwrap_or_else(|| {
            self.categories.push(category.into());
            self.categories.len() - 1
        });
        // It turns as the objects that its style is made of do.
        let degenerate = reading.degenerate;
        self.owners.push(Owner { category, instance: instance.map(Into::into), elevation: None, degenerate });

        let ReadOut::Styles(space) = &mut self.read_out else { return Ok(style) };
        space.styles.values.extend(&style);
        match &mut space.classifier {
            StyleClassifier::Neighbours(_) => {}
            StyleClassifier::Svm(_) => {
                space.classifier = StyleClassifier::svm(&space.styles, &self.owners, self.categories.len());
            }
            StyleClassifier::Subspaces(bases) => {
                bases.resize(self.categories.len(), Dense { columns: style.len(), values: Vec::new() });
                widen(&mut bases[category], &style);
            }
        }
        Ok(style)
    }
}

/// Gives an orthonormal `basis` the part of `style` that it lacks, unless it would then span everything.
fn widen(basis: &mut Dense, style: &[f32]) {
    let mut rest = basis.reject(style);
    let is_new = normalise(&mut rest) > 1e-3 * dot(style, style).sqrt();
    if is_new && basis.height() < (basis.columns - 1).max(1) {
        basis.values.extend(rest);
    }
}
