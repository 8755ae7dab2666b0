//! From a box in a photo, and its depth map, to the descriptor that a manifold reads.

use crate::features::Features;
use crate::kernel::Matrix;
use crate::model::manifold::Description;
use crate::projector::normalise;
use crate::{Depth, Error, FeatureMap, Picture, Region, Result};

impl Description {
    /// The blocks of the object in `region`, end to end, and then those of its mirror image if that is read too.
    pub(crate) fn sides(
        self,
        features: &Features,
        picture: &Picture<'_>,
        depth: Option<&Depth>,
        region: Region,
    ) -> Result<Vec<Vec<f32>>> {
        let relief = self.depth.then(|| {
            let missing = || Error::Input("the model was trained with depth, so it needs the photo's depth map".into());
            let (relief, inner) = depth.ok_or_else(missing)?.relief(picture.frame(), region, features.margin)?;
            Ok(features.patch(&relief, inner))
        });
        let (patch, relief) = (features.patch(picture, region), relief.transpose()?);
        let mut sides = vec![self.describe(features, &patch, relief.as_ref())];
        if self.mirror {
            sides.push(self.describe(features, &patch.mirrored(), relief.map(Picture::mirrored).as_ref()));
        }
        Ok(sides)
    }

    fn describe(self, features: &Features, patch: &Picture<'_>, relief: Option<&Picture<'_>>) -> Vec<f32> {
        let mut maps = if self.photo { features.maps(patch) } else { Vec::new() };
        maps.extend(relief.map(|relief| features.hog(relief)));
        let mut blocks = Vec::new();
        maps.iter().for_each(|map| append(&mut blocks, map));
        if self.colour {
            blocks.extend(patch.resized(Self::COLOUR_CELLS, Self::COLOUR_CELLS).pixels().iter().flat_map(opponents));
        }
        blocks
    }
}

/// Each map counts the same, whatever its size and its channels' scale.
fn append(blocks: &mut Vec<f32>, map: &FeatureMap) {
    let start = blocks.len();
    map.cells().for_each(|cell| blocks.extend_from_slice(cell));
    normalise(&mut blocks[start..]);
}

/// Brightness, red against green and yellow against blue. Hue counts for more than brightness,
/// which the light changes, and a typical block is about as long as a map's.
fn opponents(pixel: &[u8; 4]) -> [f32; 3] {
    let [red, green, blue, _] = pixel.map(|value| f32::from(value) * 2.0 / (255 * Description::COLOUR_CELLS) as f32);
    [(red + green + blue) / 3.0, 3.0 * (red - green), 1.5 * (red + green - 2.0 * blue)]
}

/// The paper's `z`, of length 1.
pub(crate) fn descriptor(reduction: Option<&Matrix>, blocks: &[f32]) -> Vec<f32> {
    let mut descriptor = reduction.map_or_else(|| blocks.to_vec(), |reduction| reduction.map(blocks));
    normalise(&mut descriptor);
    descriptor
}
