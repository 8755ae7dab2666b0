//! Rendered spins. They bring what turntable sets lack: other heights of camera, other
//! backgrounds, and angles off the 5 degree steps.

use fastrand::Rng;

use super::spin::Spin;
use super::spoil::between;
use crate::render::{Camera, Light, Mesh, Surface, Vector};
use crate::{Azimuth, Picture};

const FRAMES: usize = 10;
/// The arc that the frames are spread over.
const ARC_DEGREES: f64 = 50.0;

/// Part of a turn of `mesh`. One of `photos` is projected on it, and another may stand behind it.
pub(in crate::turn) fn render(mesh: &Mesh, photos: &[Picture<'static>], random: &mut Rng) -> Spin {
    let [pattern, backdrop] = [(); 2].map(|()| &photos[random.usize(..photos.len())]);
    let (busy, walking) = (random.f32() < 0.35, random.f32() < 0.3);
    let wall = if random.bool() { [255; 3] } else { [random.u8(..230); 3].map(|grey| grey + random.u8(..25)) };
    let (width, height) = if busy { (192, 144) } else { (random.usize(128..176), 128) };
    let share = if busy { between(random, 0.45, 0.9) } else { between(random, 0.7, 0.95) };

    let colours = [(); 2].map(|()| Vector::repeat(random.f32()).lerp(&Vector::from_fn(|_, _| random.f32()), 0.5));
    let (size, strength) = (between(random, 0.3, 1.5) as f32, random.f32());
    let paint = |Surface { point, normal, part, .. }: &Surface| {
        let place = point.remove_row(normal.iamax());
        colours[usize::from(part % 3 == 1)].lerp(&pattern.texel(0.5 + place.x * size, 0.5 + place.y * size), strength)
    };
    let direction = Vector::new(random.f32() * 1.6 - 0.8, random.f32(), 0.3 + random.f32()).normalize();
    let light = Light { direction, gloss: 0.6 * random.f32().powi(2), ..Light::default() };
    let start = Camera {
        azimuth: Azimuth::default().turned(random.f64() * 360.0),
        elevation: 50.0 * random.f64().powf(1.6) - 3.0,
        roll: 0.0,
        distance: between(random, 0.4, 2.0).exp(),
    };

    let frame = |index: usize| {
        let turn = (index as f64 + random.f64()) * ARC_DEGREES / FRAMES as f64;
        let mut camera = Camera { azimuth: start.azimuth.turned(turn), ..start };
        let mut pan = 0.0;
        // Someone who walks round the object holds the camera less still, and the background slides.
        if walking {
            (camera.elevation, camera.roll) =
                (start.elevation + between(random, -2.5, 2.5), between(random, -2.0, 2.0));
            pan = 0.6 * turn / ARC_DEGREES;
        }
        let behind = backdrop.frame().nudged([0.6 - pan, 0.3, -pan, -0.3]).filter(|_| busy);
        let mut canvas = match behind {
            Some(region) => backdrop.resample(region, width * 3 / 2, height * 3 / 2),
            None => Picture::from_fn(width * 3 / 2, height * 3 / 2, |_, _| wall),
        };
        let area = canvas.frame().grown((share - 1.0) / 2.0);
        mesh.draw(&mut canvas, area, camera, &light, paint);
        let sharp = canvas.resized(width, height);
        let grain = |x, y| {
            let noise = random.i8(-2..=2);
            [0, 1, 2].map(|at: usize| (sharp.pixels()[y * width + x] as [u8; 4])[at].saturating_add_signed(noise))
        };
        (camera.azimuth, Picture::from_fn(width, height, grain))
    };
    Spin { name: String::new(), frames: (0..FRAMES).map(frame).collect() }
}
