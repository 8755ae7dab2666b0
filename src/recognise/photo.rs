//! Answering with a model learned from single photos.

use super::evidence::Evidence;
use super::locate::Proposal;
use super::look::Look;
use crate::features::Features;
use crate::model::photo::PhotoHead;
use crate::{Hints, Picture, Prediction, Region};

pub(super) fn predict(features: &Features, head: &PhotoHead, picture: &Picture<'_>, hints: Hints<'_>) -> Prediction {
    match hints.region {
        Some(region) => head.examine(features, picture, region).answer(head, &head.boxed, hints.category),
        None => head.find(features, picture).answer(head, &head.located, hints.category),
    }
}

impl PhotoHead {
    /// The evidence on the object in `region`, from its patch and that patch's mirror image.
    pub(crate) fn examine(&self, features: &Features, picture: &Picture<'_>, region: Region) -> Evidence {
        // HOG alone is cheap, and sensitive to the framing, so it also looks a little closer and further.
        let growths: &[f64] = if features.learned.is_some() { &[0.0] } else { &[-0.06, 0.0, 0.05] };
        let looks = growths.iter().flat_map(|&growth| {
            let patch = features.patch(picture, region.grown(growth));
            let plain = self.read(&features.maps(&patch), picture.frame(), region, false);
            [plain, self.read(&features.maps(&patch.mirrored()), picture.frame(), region, true)]
        });
        Evidence::pool(self, region, &looks.collect::<Vec<_>>(), None)
    }

    /// The evidence on the picture's main object.
    pub(crate) fn find(&self, features: &Features, picture: &Picture<'_>) -> Evidence {
        let mirror = leans_left(picture);
        let proposals = self.locator.propose(features, picture, mirror, self.beam[0]);
        self.follow(features, picture, &proposals, mirror)
    }

    /// The evidence on the best of `proposals`, of which there is at least one. Each round keeps
    /// the most promising boxes, and looks at their refinements from the other side of the mirror.
    pub(crate) fn follow(
        &self,
        features: &Features,
        picture: &Picture<'_>,
        proposals: &[Proposal],
        mirror: bool,
    ) -> Evidence {
        let promise = |look: &Look| f64::from(look.overlap) * look.refined.area().powf(0.15);
        let mut boxes: Vec<(Region, &Proposal)> =
            proposals.iter().map(|proposal| (proposal.region, proposal)).collect();
        let mut looks = Vec::new();
        for (round, &width) in self.beam.iter().enumerate() {
            let look =
                |&(region, proposal)| (self.look(features, picture, region, mirror ^ (round % 2 == 1)), proposal);
            let mut seen: Vec<(Look, &Proposal)> = boxes.iter().take(width).map(look).collect();
            seen.sort_by(|a, b| promise(&b.0).total_cmp(&promise(&a.0)));
            boxes = seen.iter().map(|(look, proposal)| (look.refined, *proposal)).collect();
            looks.extend(seen.into_iter().map(|(look, _)| look));
        }
        let (region, proposal) = boxes[0];
        Evidence::pool(self, region.rounded(), &looks, Some(proposal))
    }
}

/// Whether the left half is the brighter. The search starts from the mirror image of such a photo,
/// so a photo and its mirror image go through the same steps and get mirrored answers.
pub(crate) fn leans_left(picture: &Picture<'_>) -> bool {
    let half = picture.width() / 2;
    let green = |pixels: &[[u8; 4]]| pixels.iter().map(|pixel| i64::from(pixel[1])).sum::<i64>();
    let rows = picture.pixels().chunks_exact(picture.width()).step_by(picture.height().div_ceil(64));
    rows.map(|row| green(&row[..half]) - green(&row[row.len() - half..])).sum::<i64>() > 0
}
