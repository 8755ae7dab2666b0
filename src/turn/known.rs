//! Objects that a model knows. Their projectors give an azimuth from any side, which lifts the
//! limit of 30 degrees, and the flow sharpens it where the two views overlap.

use super::network::{Belief, STEP_DEGREES, TURNS, read};
use super::pair::Pair;
use super::plane::luma;
use super::view::View;
use super::{Method, Options, Turn};
use crate::{Azimuth, Hints, Model, Picture, Prediction, Region, Result};

/// Turns round the circle, [`STEP_DEGREES`] apart, from -180 to 180 with both ends.
const CIRCLE: usize = 145;
/// Turns past this are more than the flow can be expected to follow.
const REACH_DEGREES: f32 = 35.0;
/// The least share of their colours that two photos of one object have in common.
const SAME_COLOURS: f32 = 0.6;

pub(super) fn answer(model: &Model, photos: [&Picture<'_>; 2], pair: &Pair<'_>, options: Options<'_>) -> Result<Turn> {
    let plain = pair.answer(Method::Flow, options.drawing);
    let Some(belief) = &pair.belief else {
        options.category.map(|name| model.category_named(name)).transpose()?;
        return Ok(plain);
    };
    // A category's projectors cost more than the flow, and cannot improve on it when it is sure.
    let (turn, uncertainty) = read(&belief.turns);
    let sure = belief.unrelated < -2.0 && turn.abs() < REACH_DEGREES - 3.0 && uncertainty < 10.0;
    if sure && options.category.is_none() && model.categories().len() == model.head.categories().len() {
        return Ok(plain);
    }
    let predict = |side: usize| {
        model.predict(photos[side], Hints { region: options.regions[side], category: options.category, depth: None })
    };
    let seen = [predict(0)?, predict(1)?];

    // An object that is small in a busy photo is followed better in the boxes that the model found.
    let small = (0..2).any(|side| seen[side].region.area() < 0.4 * photos[side].frame().area());
    let alike = seen[0].category == seen[1].category;
    let boxed = |side: usize| View::new(photos[side], Some(seen[side].region));
    let views = if !sure && small && options.regions == [None; 2] { Some([boxed(0)?, boxed(1)?]) } else { None };
    let closer = views.as_ref().map(|views| Pair::new(pair.weights, views.each_ref()));
    let doubt = |pair: &Pair<'_>| pair.by_flow().map_or(f32::MAX, |(_, uncertainty)| uncertainty);
    let pair = closer.as_ref().filter(|closer| doubt(closer) < doubt(pair)).unwrap_or(pair);
    let by_flow = pair.answer(Method::Flow, options.drawing);

    let faced = alike && seen.iter().all(|prediction| prediction.azimuth.is_some());
    let one_object = || {
        let [first, second] = [0, 1].map(|side| colours(photos[side], seen[side].region));
        options.category.is_some()
            || by_flow.turn.is_some()
            || first.iter().zip(second).map(|(a, b)| a.min(b)).sum::<f32>() >= SAME_COLOURS
    };
    Ok(match pair.belief.as_ref().filter(|_| faced && one_object()) {
        Some(belief) => {
            let category = seen[0].category.clone();
            Turn { category, drawing: by_flow.drawing, ..Turn::of(read_circle(&fuse(belief, &seen))) }
        }
        None => by_flow,
    })
}

/// The chance of each turn: that of the azimuths differing by it, times that of the flow given it.
fn fuse(belief: &Belief, [first, second]: &[Prediction; 2]) -> [f32; CIRCLE] {
    let mut ring = [0.0; CIRCLE - 1];
    for from in &first.azimuths {
        for to in &second.azimuths {
            let step = (from.azimuth.turn_to(to.azimuth) as f32 / STEP_DEGREES).round() as isize + CIRCLE as isize / 2;
            // The azimuths are two steps apart, so each difference also covers half a step on each side.
            for (offset, share) in [(-1, 0.25), (0, 0.5), (1, 0.25)] {
                ring[(step + offset).rem_euclid(CIRCLE as isize - 1) as usize] +=
                    share * (from.probability * to.probability) as f32;
            }
        }
    }
    let related = 1.0 / (1.0 + belief.unrelated.clamp(-8.0, 8.0).exp());
    let mut chances: [f32; CIRCLE] = std::array::from_fn(|at| {
        let near = (at + TURNS / 2).checked_sub(CIRCLE / 2).and_then(|index| belief.turns.get(index));
        let far = (at.abs_diff(CIRCLE / 2) as f32 * STEP_DEGREES / REACH_DEGREES).powi(4).clamp(0.1, 1.0);
        let flow = related * near.unwrap_or(&0.0) + (1.0 - related) * far * 0.03;
        // Now and then the projectors are wrong outright.
        flow * (ring[at % (CIRCLE - 1)] + 0.1 / CIRCLE as f32)
    });
    let total: f32 = chances.iter().sum();
    chances.iter_mut().for_each(|chance| *chance /= total);
    chances
}

/// As [`read`], with the circle cut opposite its likeliest turn and not at 180.
fn read_circle(chances: &[f32; CIRCLE]) -> (f32, f32) {
    let steps = (read(chances).0 / STEP_DEGREES).round();
    let turned: [f32; CIRCLE] =
        std::array::from_fn(|at| chances[(at as isize + steps as isize).rem_euclid(CIRCLE as isize - 1) as usize]);
    let (offset, uncertainty) = read(&turned);
    let zero = Azimuth::default();
    (zero.turn_to(zero.turned(f64::from(steps * STEP_DEGREES + offset))) as f32, uncertainty)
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
