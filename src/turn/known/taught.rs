//! Taught objects. Their projectors place each photo roughly. Each object also keeps small pictures
//! of its views, and the flow from the nearest two places a photo even when much of it is hidden.

use super::circle::Circle;
use super::halves::{Fit, Templates};
use super::{blemishes, fused, is_small};
use crate::recognise::taught::search::Sighting;
use crate::teach::TaughtObject;
use crate::turn::pair::Pair;
use crate::turn::view::View;
use crate::turn::{Options, Turn};
use crate::{Azimuth, Model, Picture};

/// What a turn past the flow's reach counts for: from the other photo, and from the nearest taught views.
const FAR_FROM_PHOTO: f32 = 1.0;
const FAR_FROM_VIEW: f32 = 0.1;
/// In a photo where the object was not found, a fit under the first of these scores says nothing of
/// the azimuth, and one over the second is the object if the flow relates the two photos.
const LEAST_MATCH: f32 = 0.4;
const GOOD_MATCH: f32 = 0.7;
/// The flow from one taught view shares its errors with that from the other, so each counts for less than 1.
const VIEW_POWER: f32 = 0.85;
/// A photo that the projectors do not know shows the object only if the flow places it this closely.
const PLACED_DEGREES: f32 = 30.0;

/// The turn, if both photos show one object that was taught with its angles. `options` are already checked.
pub(super) fn answer(model: &Model, photos: [&Picture<'_>; 2], pair: &Pair<'_>, options: Options<'_>) -> Option<Turn> {
    let wanted =
        |object: &TaughtObject| object.shown().len() > 1 && options.category.is_none_or(|name| name == object.name());
    let belief = pair.belief.as_ref().filter(|_| model.taught().iter().any(wanted))?;
    let sightings = [0, 1].map(|side| model.taught.find(photos[side], options.regions[side], wanted));
    // Where the caller has named the object, its best match will do, however poor.
    let only_taught = options.category != model.in_head(options.category);
    let found = sightings.each_ref().map(|all| all.first().filter(|best| best.margin() >= 0.0 || only_taught));
    let margin = |side: usize| found[side].map_or(f32::MIN, Sighting::margin);
    let surer = usize::from(margin(1) > margin(0));
    let lead = found[surer]?;
    if !only_taught && lead.margin() < model.taught.doubt(&model.features, photos[surer], lead) {
        return None;
    }
    let object = &model.taught()[lead.object];
    let (templates, pictures) = (Templates::of(object), object.pictures());

    // What the projectors make of a photo's azimuth, where the object was found, and how well it fits.
    let project = |side: usize| {
        let own = sightings[side].iter().filter(|sighting| sighting.object == lead.object);
        let carried =
            [Some(lead.window.carried(photos[surer].frame(), photos[side].frame())), pair.carried(lead.window, surer)];
        let windows =
            own.map(|sighting| sighting.window).chain(carried.into_iter().flatten().filter(|_| side != surer));
        let fit = templates.search(photos[side], windows);
        let found = found[side].filter(|sighting| sighting.object == lead.object);
        let fit = fit.filter(|fit| found.is_some() || fit.score > LEAST_MATCH);
        let circle = fit.as_ref().map_or(Circle::even(), |fit| placed(object, &pictures, photos[side], fit));
        (circle, found, fit.map_or(0.0, |fit| fit.score))
    };
    let projections = [0, 1].map(project);

    // A photo's azimuth, looked for near what the other photo suggests. `None` if it shows something else.
    let place = |side: usize, suggested: Circle| {
        let (mut circle, found, score) = projections[side];
        let closer = (found.map(|sighting| object.region(sighting)))
            .filter(|region| options.regions[side].is_none() && is_small(*region, photos[side]))
            .and_then(|region| View::new(photos[side], Some(region)).ok());
        let mut shown = found.is_some() || (score > GOOD_MATCH && pair.by_flow().is_ok());
        // Opposite sides can pass for a small turn, so the suggestion is too weak to overrule one clear peak.
        let (guess, _) = circle.times(&suggested, 0.4).read();
        let mut nearest: Vec<_> = pictures.iter().collect();
        nearest.sort_by(|a, b| guess.distance(a.0).total_cmp(&guess.distance(b.0)));
        for (azimuth, picture) in nearest.into_iter().take(2) {
            let known = View::whole(picture);
            let link = Pair::new(pair.weights, [&known, closer.as_ref().unwrap_or(pair.views()[side])]);
            if let (Some(belief), Ok((_, uncertainty))) = (&link.belief, link.by_flow()) {
                circle = circle.times(&Circle::of_turns(belief, *azimuth, FAR_FROM_VIEW), VIEW_POWER);
                shown |= uncertainty < PLACED_DEGREES;
            }
        }
        shown.then_some(circle)
    };
    let turns = Circle::of_turns(belief, Azimuth::default(), FAR_FROM_PHOTO);
    let (other, towards) = (1 - surer, [turns.negated(), turns]);
    let sure = place(surer, projections[other].0.plus(&towards[surer]))?;
    let mut circles = [sure, place(other, sure.plus(&towards[other]))?];
    circles.rotate_left(surer);
    // The flow is too sure that an object which looks the same from every side has not turned.
    let power = if object.has_azimuth() { 1.0 } else { 0.3 };
    Some(fused(object.name(), circles, &Circle::even().times(&turns, power)))
}

/// The azimuth by the projectors, sharpened by the pixels of the `pictures` that they favour.
fn placed(object: &TaughtObject, pictures: &[(Azimuth, Picture<'_>)], photo: &Picture<'_>, fit: &Fit) -> Circle {
    let projected = projected(object, fit);
    // They say little of an object that looks the same from every side, so all of its pictures are tried.
    let (most, power) = if object.has_azimuth() { (4, 1.0) } else { (pictures.len(), 0.15) };
    let favour = |at: &usize| projected.most_on(pictures[*at].0, pictures[(at + 1) % pictures.len()].0);
    let mut arcs: Vec<usize> = (0..pictures.len()).collect();
    arcs.sort_by(|a, b| favour(b).total_cmp(&favour(a)));
    arcs.truncate(most);
    blemishes::place(photo, fit.region(object), pictures, &arcs).times(&projected, power)
}

/// Correlations are measured against their own spread, so that an object which is nearly the same
/// from every side is still placed by what little differs.
fn projected(object: &TaughtObject, Fit { correlations, .. }: &Fit) -> Circle {
    let top = correlations.iter().copied().fold(f32::MIN, f32::max);
    let spread = top - correlations.iter().sum::<f32>() / correlations.len() as f32;
    let softness = 0.01 * spread + 0.001;
    let poses = object.poses.iter().zip(correlations);
    Circle::of_views(poses.map(|(pose, score)| (pose.azimuth, ((score - top) / softness).exp())))
}
