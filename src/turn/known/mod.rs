//! Objects that a model knows. Their projectors give an azimuth from any side, which lifts the
//! limit of 30 degrees, and the flow sharpens it where the two views overlap.

mod blemishes;
mod circle;
mod halves;
mod taught;

use circle::Circle;

use super::pair::Pair;
use super::plane::luma;
use super::view::View;
use super::{Method, Options, Turn};
use crate::{Azimuth, Hints, Model, Picture, Prediction, Region, Result};

/// The least share of their colours that two photos of one object have in common.
const SAME_COLOURS: f32 = 0.6;
/// What a turn past the flow's reach counts for. It is much, since a front and a back can pass for a small turn.
const FAR: f32 = 3.0;
/// Past this, a turn that the flow is sure of may be a larger one that it has read short.
const SURE_DEGREES: f32 = 20.0;

pub(super) fn answer(model: &Model, photos: [&Picture<'_>; 2], pair: &Pair<'_>, options: Options<'_>) -> Result<Turn> {
    let category = options.category.map(|name| model.category_named(name)).transpose()?;
    let clipped = |side: usize| options.regions[side].map(|region| photos[side].clip(region)).transpose();
    let options = Options { category, regions: [clipped(0)?, clipped(1)?], ..options };
    if let Some(turn) = taught::answer(model, photos, pair, options) {
        return Ok(Turn { drawing: pair.answer(Method::Flow, options.drawing).drawing, ..turn });
    }
    // A category's projectors cost more than the flow, and cannot improve on it when it is sure.
    let sure = pair.is_sure(SURE_DEGREES);
    if pair.belief.is_none() || (sure && category.is_none()) {
        return Ok(pair.answer(Method::Flow, options.drawing));
    }
    let predict = |side: usize| {
        model.predict_by_head(
            photos[side],
            Hints { region: options.regions[side], category: model.in_head(category), depth: None },
        )
    };
    let seen = [predict(0)?, predict(1)?];

    let small = (0..2).all(|side| is_small(seen[side].region, photos[side]));
    let boxed = |side: usize| View::new(photos[side], Some(seen[side].region));
    let views = if !sure && small && options.regions == [None; 2] { Some([boxed(0)?, boxed(1)?]) } else { None };
    let closer = views.as_ref().map(|views| Pair::new(pair.weights, views.each_ref()));
    let doubt = |pair: &Pair<'_>| pair.by_flow().map_or(f32::MAX, |(_, uncertainty)| uncertainty);
    let pair = closer.as_ref().filter(|closer| doubt(closer) < doubt(pair)).unwrap_or(pair);
    let by_flow = pair.answer(Method::Flow, options.drawing);

    let one_object = category.is_some() || by_flow.turn.is_some() || alike(photos, &seen);
    let faced = seen[0].category == seen[1].category && seen.iter().all(|one| one.azimuth.is_some());
    let (Some(belief), Some(name), true) = (&pair.belief, &seen[0].category, one_object && faced) else {
        return Ok(by_flow);
    };
    let circles = seen.each_ref().map(Circle::of_azimuths);
    Ok(Turn {
        drawing: by_flow.drawing,
        ..fused(name, circles, &Circle::of_turns(belief, Azimuth::default(), FAR).doubted())
    })
}

/// An object that is small in a busy photo is followed better in the box that the model found.
fn is_small(region: Region, photo: &Picture<'_>) -> bool {
    region.area() < 0.4 * photo.frame().area()
}

/// The turn of the object `name`, from its azimuth in each photo and the flow's evidence of `turns`.
fn fused(name: &str, [first, second]: [Circle; 2], turns: &Circle) -> Turn {
    let (turn, uncertainty) = second.plus(&first.negated()).times(turns, 1.0).read();
    Turn { category: Some(name.into()), ..Turn::of((Azimuth::default().turn_to(turn) as f32, uncertainty)) }
}

/// Whether two objects of one category have the colours of one object, seen from two sides.
fn alike(photos: [&Picture<'_>; 2], seen: &[Prediction; 2]) -> bool {
    let [first, second] = [0, 1].map(|side| colours(photos[side], seen[side].region));
    first.iter().zip(second).map(|(a, b)| a.min(b)).sum::<f32>() >= SAME_COLOURS
}

/// The shares of a coarse palette in the middle of `region`, with its brightness taken out.
fn colours(photo: &Picture<'_>, region: Region) -> [f32; 100] {
    const SIDE: usize = 24;
    let patch = photo.resample(region.grown(-0.12), SIDE, SIDE);
    let pixels = || patch.pixels().iter().map(|&[red, green, blue, _]| [red, green, blue].map(f32::from));
    let brightness = pixels().map(luma).sum::<f32>() / (SIDE * SIDE) as f32 + 1.0;
    let mut shares = [0.0; 100];
    for colour @ [red, green, blue] in pixels() {
        let level = luma(colour) + 0.3 * brightness;
        let tint = |difference: f32| (2.5 + 4.0 * difference / level).clamp(0.0, 4.0) as usize;
        let light = ((2.0 * luma(colour) / brightness) as usize).min(3);
        shares[light * 25 + tint(red - green) * 5 + tint(green - blue)] += 1.0 / (SIDE * SIDE) as f32;
    }
    shares
}
