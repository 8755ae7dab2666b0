//! Several objects in one photo, with any kind of model.

use super::windows::{covers, survivors};
use crate::model::Head;
use crate::model::photo::{CLUES, Locator, PhotoHead};
use crate::recognise::locate::Proposal;
use crate::recognise::photo::leans_left;
use crate::recognise::prediction::tidy;
use crate::{Depth, Error, Hints, Model, Picture, Prediction, Result};

/// The most objects that one photo is answered with.
const MOST: usize = 20;

/// The most boxes proposed at each scale.
const PROPOSALS: usize = 8;
/// The cells vote again on the photo at this many times the size, to find smaller objects.
const ZOOM: f64 = 1.6;
/// A proposal whose votes give the known categories less than this gets no look.
const FAINTEST: f32 = 0.03;
/// The calibration is of a photo's main category. That any one voted box is right as well has log-odds this much lower.
const BOX_DOUBT: f32 = 2.0;

impl Model {
    /// Finds up to 20 objects in `picture`, surest first. None has a null category.
    ///
    /// Each has a confidence of at least `threshold`, which unless given is 0.2, or 0.5 for a model learned
    /// from turns. `depth` is as in [`Hints`].
    ///
    /// Fails if the threshold is not from 0 to 1, or the model was trained without a detector.
    pub fn detect(
        &self,
        picture: &Picture<'_>,
        threshold: Option<f64>,
        depth: Option<&Depth>,
    ) -> Result<Vec<Prediction>> {
        let threshold = threshold.unwrap_or(if self.manifold().is_some() { 0.5 } else { 0.2 });
        if !(0.0..=1.0).contains(&threshold) {
            return Err(Error::Input("the threshold is not between 0 and 1".into()));
        }
        let mut found = Vec::new();
        match &self.head {
            Head::Photo(head) => found = self.follow_each(head, picture)?,
            Head::Manifold(head) => {
                let detector = head.detector.as_ref();
                let detector =
                    detector.ok_or_else(|| Error::Input("the model was trained without a detector".into()))?;
                for (region, chance) in detector.find(picture, threshold as f32, MOST) {
                    let hints = Hints { region: Some(region.rounded()), category: None, depth };
                    let mut prediction = self.predict(picture, hints)?;
                    let chances = prediction.categories.iter_mut().map(|category| &mut category.probability);
                    chances.chain([&mut prediction.confidence]).for_each(|own| *own = tidy(*own as f32 * chance));
                    found.push(prediction);
                }
            }
        }
        found.retain(|prediction| prediction.category.is_some() && prediction.confidence >= threshold);
        let clashes = |a: usize, b: usize| {
            let (a, b) = (&found[a], &found[b]);
            if a.category == b.category { covers(a.region, b.region, 0.4) } else { a.region.overlap(b.region) > 0.6 }
        };
        let kept = survivors(found.iter().map(|prediction| prediction.confidence as f32).collect(), MOST, &clashes);
        Ok(kept.into_iter().map(|at| found[at].clone()).collect())
    }

    /// An answer for each of the locator's proposals, refined on its own.
    fn follow_each(&self, head: &PhotoHead, picture: &Picture<'_>) -> Result<Vec<Prediction>> {
        let (mirror, taught) = (leans_left(picture), self.categories().split_off(head.categories.len()));
        let propose = |locator: &Locator| locator.propose(&self.features, picture, mirror, head.beam[0].max(PROPOSALS));
        let (mut proposals, mut calibration) = (propose(&head.locator), head.located.clone());
        if let Locator::Cells { side, voter } = &head.locator {
            proposals.extend(propose(&Locator::Cells { side: (*side as f64 * ZOOM) as usize, voter: voter.clone() }));
            let known = |proposal: &Proposal| proposal.chances.iter().take(head.categories.len()).sum::<f32>();
            // Taught objects get no votes of their own.
            proposals.retain(|proposal| known(proposal) >= FAINTEST || !taught.is_empty());
            calibration.weights[CLUES - 1] -= BOX_DOUBT;
        }
        let answer = |proposal| {
            let evidence = head.follow(&self.features, picture, std::slice::from_ref(proposal), mirror);
            if !taught.is_empty() {
                let own = self.predict(picture, Hints { region: Some(evidence.region), ..Hints::default() })?;
                if own.category.as_deref().is_some_and(|name| taught.contains(&name)) {
                    return Ok(own);
                }
            }
            let likeliest = crate::manifold::best(&evidence.chances(&head.located.weights)[..head.categories.len()]);
            Ok(evidence.answer(head, &calibration, Some(&head.categories[likeliest].name)))
        };
        proposals.iter().map(answer).collect()
    }
}
