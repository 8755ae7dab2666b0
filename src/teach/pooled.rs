//! Sharpening the outlines of an object in clutter, with what all its views say together.
//!
//! One view cannot tell the object from the things behind it. But the object keeps its colours from
//! view to view, and behind it a still camera sees the same colour in the same place.

use super::cutout::{Plane, difference};
use crate::Picture;

/// The levels that count as one colour, and how many such steps each channel has.
const STEP: u8 = 24;
const STEPS: usize = 11;

/// How many views each is compared with, place by place.
const WITNESSES: usize = 12;

/// Corrects each view's matte. Nothing outside its plane in `rooms` becomes the object. They are
/// `tight` if they follow the object's motion, and otherwise only boxes that it is somewhere in.
pub(super) fn sharpen(views: &[Picture<'_>], mattes: &mut [Plane], rooms: &[Plane], tight: bool) {
    let witnesses: Vec<usize> = (0..views.len()).step_by(views.len().div_ceil(WITNESSES)).collect();
    let rough: Vec<Plane> = mattes.to_vec();
    let prior = |view: usize| prior(&rough[view], &rooms[view], tight);
    let centrality: Vec<Vec<f32>> = witnesses.iter().map(|&at| prior(at).into_iter().map(f32::exp).collect()).collect();
    let stillness = stillness(views, rooms, &witnesses);
    for _ in 0..2 {
        let alphas = || witnesses.iter().flat_map(|&view| &mattes[view].values).map(|&alpha| f32::from(alpha));
        let pixels = || witnesses.iter().flat_map(|&view| views[view].pixels());
        let object = palette(pixels(), alphas().zip(centrality.iter().flatten()).map(|(alpha, weight)| alpha * weight));
        let background = palette(pixels(), alphas().map(|alpha| 255.0 - alpha));
        // What a witness's own matte covers may yet be background, so it counts for a little.
        let bare = |&view: &usize| mattes[view].values.iter().map(|&alpha| 0.05 + f32::from(!alpha) / 255.0).collect();
        let bare: Vec<Vec<f32>> = witnesses.iter().map(bare).collect();

        for (view, matte) in mattes.iter_mut().enumerate() {
            let (pixels, room) = (views[view].pixels(), &rooms[view].values);
            // How often each place was seen bare, and of its colour here.
            let (mut seen, mut same) = (vec![0.0; pixels.len()], vec![0.0; pixels.len()]);
            for (&witness, bare) in witnesses.iter().zip(&bare) {
                seen.iter_mut().zip(bare).for_each(|(seen, bare)| *seen += bare);
                for ((same, echo), bare) in same.iter_mut().zip(echoes(views, view, witness)).zip(bare) {
                    *same += if echo { *bare } else { 0.0 };
                }
            }
            let mut odds = prior(view);
            for (at, (odds, &pixel)) in odds.iter_mut().zip(pixels).enumerate() {
                let trust = stillness / (seen[at] + 1.0);
                let behind = trust * same[at] + (1.0 - trust * seen[at]) * background[bin(pixel)];
                *odds = if room[at] == 0 { -2.0 } else { *odds + (object[bin(pixel)] / behind).ln().clamp(-4.0, 4.0) };
            }
            smooth(&mut odds, &views[view]);
            for ((alpha, odds), room) in matte.values.iter_mut().zip(odds).zip(room) {
                *alpha = ((128.0 + 200.0 * odds) as u8).min(*room);
            }
        }
    }
}

/// The log-odds that each pixel is the object's, from its `rough` matte and its place in the `room`.
fn prior(rough: &Plane, room: &Plane, tight: bool) -> Vec<f32> {
    let (outline, middle, falloff) = if tight { (2.0, 1.2, 2.0) } else { (1.0, 2.0, 5.0) };
    let bounds = room.bounds();
    let odds = |(at, &alpha): (usize, &u8)| {
        let off_centre = bounds.map_or(0.0, |bounds| room.off_centre(at, bounds) as f32);
        outline * (f32::from(alpha) / 255.0 - 0.5) + middle - falloff * off_centre
    };
    rough.values.iter().enumerate().map(odds).collect()
}

/// Whether each pixel of a view has the same colour in `witness`. A neighbouring view says nothing,
/// since the object has hardly moved in it, and nor does one of another size.
fn echoes<'a>(views: &'a [Picture<'_>], view: usize, witness: usize) -> impl Iterator<Item = bool> + 'a {
    let telling = witness.abs_diff(view) * WITNESSES > views.len() && views[witness].frame() == views[view].frame();
    let others = if telling { views[witness].pixels() } else { &[] };
    views[view].pixels().iter().zip(others).map(|(&here, &there)| difference(here, there) <= STEP / 2)
}

/// How often the background is of the same colour in two views.
fn stillness(views: &[Picture<'_>], rooms: &[Plane], witnesses: &[usize]) -> f32 {
    let (mut same, mut all) = (0, 1);
    for &view in witnesses {
        let room = &rooms[view].values;
        for &witness in witnesses {
            same += echoes(views, view, witness).zip(room).filter(|&(echo, &room)| echo && room == 0).count();
        }
        all += witnesses.len() * room.iter().filter(|&&room| room == 0).count();
    }
    same as f32 / all as f32
}

fn bin([red, green, blue, _]: [u8; 4]) -> usize {
    [red, green, blue].iter().fold(0, |bin, level| bin * STEPS + usize::from(level / STEP))
}

/// The share of the weight at each colour. None is zero.
fn palette<'a>(pixels: impl Iterator<Item = &'a [u8; 4]>, each: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut weights = vec![0.0; STEPS.pow(3)];
    pixels.zip(each).for_each(|(&pixel, weight)| weights[bin(pixel)] += weight);
    let total = weights.iter().sum::<f32>().max(1.0);
    weights.iter().map(|weight| weight / total + 1e-4).collect()
}

/// Spreads `values` along rows and columns, but not across the edges in `picture`.
fn smooth(values: &mut [f32], picture: &Picture<'_>) {
    let pixels = picture.pixels();
    for stride in [1, picture.width()] {
        let link = |(&a, &b)| 0.75 / (1.0 + (f32::from(difference(a, b)) / 24.0).powi(2));
        let links: Vec<f32> = pixels.iter().zip(&pixels[stride..]).map(link).collect();
        for (at, link) in links.iter().enumerate() {
            values[at + stride] += link * (values[at] - values[at + stride]);
        }
        for (at, link) in links.iter().enumerate().rev() {
            values[at] += link * (values[at + stride] - values[at]);
        }
    }
}
