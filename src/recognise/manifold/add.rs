//! The paper's way of adding an object: its style, from one photo.

use crate::model::Head;
use crate::{Error, Hints, Model, Picture, Result};

impl Model {
    /// Whether [`Self::add_by_style`] suits the model: it has view-specific projectors, and no
    /// supervised reduction, which would keep nothing that sets a new object apart.
    pub fn can_add_by_style(&self) -> bool {
        matches!(&self.head, Head::Manifold(head) if head.reduction.is_none() && head.manifold.styles().is_some())
    }

    /// Adds the object in `picture` to `category`, which may be new, without retraining. Its style is
    /// read through the best view's projector, and then stands for it from every side. Of the
    /// `hints`, the box and the depth map are used.
    ///
    /// Fails, changing nothing, unless the model [can add by style](Self::can_add_by_style).
    pub fn add_by_style(
        &mut self,
        picture: &Picture<'_>,
        hints: Hints<'_>,
        category: &str,
        instance: Option<&str>,
    ) -> Result<()> {
        let category = self.category_named(category.trim()).unwrap_or(category.trim()).to_owned();
        if category.is_empty() {
            return Err(Error::Input("the category needs a name".into()));
        }
        let (true, Head::Manifold(head)) = (self.can_add_by_style(), &mut self.head) else {
            return Err(Error::Input(
                "only a model of view-specific projectors without a reduction can add by style".into(),
            ));
        };
        let region = hints.region.map_or_else(|| Ok(head.locate(picture)), |region| picture.clip(region))?;
        let sides = head.description.sides(&self.features, picture, hints.depth, region)?;
        // A side can only fail by being blank, and then the first does.
        sides.iter().try_for_each(|blocks| head.manifold.add(&head.descriptor(blocks), &category, instance).map(drop))
    }
}
