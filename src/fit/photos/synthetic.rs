//! Made-up training pictures: meshes in random paint and light, and pictures of nothing.

use fastrand::Rng;

use super::scene::Object;
use crate::fit::descent::normal;
use crate::render::{Camera, Light, Mesh, Surface, Vector};
use crate::{Azimuth, Picture, Region};

pub(super) fn between(low: f64, high: f64, random: &mut Rng) -> f64 {
    low + (high - low) * random.f64()
}

/// Mostly greys and muted colours, as made things are.
fn colour(random: &mut Rng) -> Vector {
    let (grey, vividness) = (Vector::repeat(random.f32()), random.f32().powi(2));
    grey.lerp(&Vector::from_fn(|_, _| random.f32()), vividness.max(0.05))
}

fn wash(width: usize, height: usize, top: Vector, bottom: Vector) -> Picture<'static> {
    let rows: Vec<[u8; 3]> = (0..height)
        .map(|y| (top.lerp(&bottom, y as f32 / height as f32) * 255.0).map(|value| value as u8).into())
        .collect();
    Picture::from_fn(width, height, |_, y| rows[y])
}

/// A plain, shaded or noisy picture.
pub(super) fn empty(random: &mut Rng) -> Picture<'static> {
    let (width, height, first) = (random.usize(160..400), random.usize(160..400), colour(random));
    match random.u8(..5) {
        0 => wash(width, height, first, first),
        1 => wash(width, height, Vector::repeat(first.x.round()), Vector::repeat(first.x.round())),
        2 => wash(width, height, first, colour(random)),
        _ => {
            let (grain, grey, range) = (1 << random.u8(..5), random.bool(), random.u8(20..));
            let mut speck = |_, _| if grey { [random.u8(..=range); 3] } else { [(); 3].map(|()| random.u8(..=range)) };
            Picture::from_fn(width / grain, height / grain, &mut speck).resized(width, height)
        }
    }
}

/// A picture of `mesh` from a random side. It fills in the pose and the box of `object`.
pub(super) fn render(
    mesh: &Mesh,
    object: &mut Object,
    elevations: &[f64],
    backdrops: &[Picture<'static>],
    swatches: &[Picture<'static>],
    random: &mut Rng,
) -> Picture<'static> {
    let (width, height) = (random.usize(300..400), random.usize(240..340));
    let mut canvas = match random.choice(backdrops).filter(|_| random.f32() < 0.72) {
        Some(photo) => {
            let [left, top] = [(); 2].map(|()| between(0.0, 0.4, random));
            let part = photo.frame().nudged([left, top, left - 0.4, top - 0.4]);
            photo.resample(part.unwrap_or(photo.frame()), width, height)
        }
        // A studio's white, or another plain wall.
        None if random.bool() => {
            wash(width, height, Vector::repeat(1.0), Vector::repeat(1.0 - random.f32().powi(4) * 0.3))
        }
        None => {
            let wall = colour(random);
            wash(width, height, wall, wall.lerp(&colour(random), 0.3))
        }
    };
    // From where the category is photographed, if enough photos say, and sometimes from anywhere likely.
    let usual = random.choice(elevations).filter(|_| elevations.len() >= 20 && random.f32() < 0.75);
    let camera = Camera {
        azimuth: Azimuth::default().turned(random.f64() * 360.0),
        elevation: usual
            .map_or(normal(random).abs() * 24.0 - 2.0, |usual| usual + normal(random) * 3.0)
            .clamp(-60.0, 65.0),
        roll: normal(random) * if random.f32() < 0.2 { 10.0 } else { 2.5 },
        distance: 1.15 * between(0.0, 1.5, random).exp(),
    };
    let light = Light {
        direction: Vector::new(normal(random) as f32 * 0.6, 0.2 + random.f32(), 0.1 + random.f32()).normalize(),
        ambient: between(0.25, 0.7, random) as f32,
        diffuse: between(0.35, 0.85, random) as f32,
        gloss: random.f32().powi(2) * 0.6,
    };
    let share = between(0.5, 0.97, random);
    let [x, y] = [width, height].map(|side| side as f64 * (1.0 - share) * between(0.15, 0.85, random));
    let area = Region::new(x, y, width as f64 * share, height as f64 * share).unwrap_or(canvas.frame());
    let mut paint = Paint::random(mesh, backdrops, random);
    if let Some(swatch) = random.choice(swatches).filter(|_| random.f32() < 0.6) {
        paint.pattern = Some((swatch, 0.7 + random.f32(), 0.6 + 0.4 * random.f32()));
    }
    let region = reshaped(mesh, random).draw(&mut canvas, area, camera, &light, |surface| paint.at(surface));
    *object =
        Object { azimuth: Some(camera.azimuth), elevation: Some(camera.elevation), region: Some(region), ..*object };
    canvas
}

/// Other proportions, so that a category's few meshes stand for many.
fn reshaped(mesh: &Mesh, random: &mut Rng) -> Mesh {
    let [wider, taller, slide, taper, slope] =
        [0.13, 0.13, 0.25, 0.15, 0.15].map(|deviation| (normal(random) * deviation) as f32);
    mesh.reshaped(|point| {
        let along = point.z + slide * (0.25 - point.z * point.z);
        Vector::new(point.x * (wider + taper * point.z).exp(), point.y * (taller + slope * point.z).exp(), along)
    })
}

struct Paint<'a> {
    /// Whether the mesh keeps its own colours.
    own: bool,
    /// The colours that parts choose among, most of them the first.
    palette: [Vector; 8],
    salt: u32,
    /// A photo that is projected on it, its size, and how strongly it shows.
    pattern: Option<(&'a Picture<'static>, f32, f32)>,
    /// Two heights between which it has another colour, as windows and soles do.
    band: (f32, f32, Vector),
}

impl<'a> Paint<'a> {
    fn random(mesh: &Mesh, photos: &'a [Picture<'static>], random: &mut Rng) -> Self {
        let (main, variety) = (colour(random), random.f32());
        let dark = |random: &mut Rng| colour(random) * 0.25;
        let palette = std::array::from_fn(|_| match random.f32() {
            draw if draw > variety => main,
            _ if random.bool() => dark(random),
            _ => colour(random),
        });
        let pattern = random
            .choice(photos)
            .filter(|_| random.f32() < 0.7)
            .map(|photo| (photo, 0.3 + random.f32() * 1.2, random.f32() * 0.8));
        let low = between(-0.35, 0.15, random) as f32;
        let thickness = if random.f32() < 0.4 { between(0.04, 0.22, random) as f32 } else { 0.0 };
        let band = (low, low + thickness, if random.bool() { dark(random) } else { colour(random) });
        Self { own: mesh.is_coloured() && random.f32() < 0.7, palette, salt: random.u32(..) | 1, pattern, band }
    }

    fn at(&self, Surface { point, normal, part, colour }: &Surface) -> Vector {
        if self.own {
            return *colour;
        }
        let in_band = (self.band.0..self.band.1).contains(&point.y);
        let base =
            if in_band { self.band.2 } else { self.palette[((part + 1).wrapping_mul(self.salt) >> 29) as usize] };
        self.pattern.map_or(base, |(photo, size, strength)| {
            let (across, down) = [(point.z, point.y), (point.x, point.z), (point.x, point.y)][normal.iamax()];
            base.lerp(&photo.texel(0.5 + across * size, 0.5 - down * size), strength)
        })
    }
}
