//! Boxes cut from scenes, with what each should be read as.

use faer::{Mat, Side};
use fastrand::Rng;

use super::augment::vary;
use super::recipe::Recipe;
use super::scene::{Object, Scene, Scenes};
use super::stored::Stored;
use super::synthetic::between;
use crate::features::{Features, Reduction};
use crate::fit::descent::{column_sums, normal, product, rows};
use crate::kernel::Matrix;
use crate::model::photo::regressed;
use crate::{Azimuth, Error, Picture, Progress, Region, Result};

/// What a box shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Content {
    /// An object of this category.
    Known(usize),
    /// Nothing known.
    Other,
    /// Too little of a known object to name it, but too much to reject.
    Unclear,
}

pub(super) struct Crop {
    /// Its maps, with each cell projected.
    pub(super) joined: Stored,
    pub(super) content: Content,
    pub(super) azimuth: Option<Azimuth>,
    pub(super) coarse: bool,
    /// What the regressor should give.
    pub(super) elevation: Option<f32>,
    pub(super) nudges: Option<[f32; 4]>,
    pub(super) overlap: f32,
    pub(super) weight: f32,
}

/// An object smaller than this many pixels a side shows too little to learn from.
const LEAST_SIDE: f64 = 16.0;

fn boxes(scene: &Scene<'_>, frame: Region, objects: &[Object], jitter: f64, random: &mut Rng) -> Vec<Region> {
    let mut boxes = Vec::new();
    for object in objects {
        let region = object.region.unwrap_or(frame);
        let side = region.area().sqrt();
        let count = match object.category {
            _ if side < LEAST_SIDE.min(frame.area().sqrt() / 2.0) => 0,
            Some(_) if side < 3.0 * LEAST_SIDE => scene.usage.crops.div_ceil(3),
            Some(_) => scene.usage.crops,
            None if region.area() > 0.08 * frame.area() => scene.usage.other_crops,
            None => scene.usage.other_crops.min(usize::from(random.f32() < 0.2)),
        };
        for _ in 0..count {
            let deviation = jitter * [0.3, 0.7, 1.0, 2.0][random.usize(..4)];
            boxes.push(region.nudged([(); 4].map(|()| normal(random) * deviation)).unwrap_or(region));
        }
    }
    for _ in 0..scene.usage.stray_crops {
        let [across, down] = [(); 2].map(|()| between(0.0, 0.7, random));
        let (left, top) = (across * random.f64(), down * random.f64());
        boxes.extend(frame.nudged([left, top, left - across, top - down]));
    }
    boxes.into_iter().filter_map(|region| region.intersection(frame)).collect()
}

/// The crops of one scene.
pub(super) fn cut(
    features: &Features,
    cells: &[Matrix],
    jitter: f64,
    scene: &Scene<'_>,
    picture: &Picture<'_>,
    objects: &[Object],
    random: &mut Rng,
) -> Vec<Crop> {
    let frame = picture.frame();
    let known = || {
        objects
            .iter()
            .enumerate()
            .filter_map(|(index, object)| Some((index, object.category?, object.region.unwrap_or(frame))))
    };
    let first_mirrored = random.usize(..2);
    let crops = boxes(scene, frame, objects, jitter, random).into_iter().enumerate().map(|(index, region)| {
        let (mirrored, patch) = (index % 2 == first_mirrored, features.patch(picture, region));
        let maps = features.maps(&vary(if mirrored { patch.mirrored() } else { patch }, random));
        let nearest = known().max_by(|a, b| a.2.overlap(region).total_cmp(&b.2.overlap(region)));
        let overlap = nearest.map_or(0.0, |nearest| nearest.2.overlap(region));
        let covered =
            known().filter_map(|(.., other)| other.intersection(region)).map(Region::area).sum::<f64>() / region.area();
        let mut crop = Crop {
            joined: Stored::new(&Reduction::join(cells, &maps)),
            content: if covered < 0.12 { Content::Other } else { Content::Unclear },
            azimuth: None,
            coarse: false,
            elevation: None,
            nudges: None,
            overlap: overlap as f32,
            weight: scene.usage.weight,
        };
        if let Some((object, category, truth)) = nearest.filter(|_| overlap > 0.25) {
            let Object { azimuth, elevation, coarse, hard, .. } = objects[object];
            let truth = if mirrored { truth.mirrored(region) } else { truth };
            let size = [region.width(), region.height()];
            crop.nudges = Some(std::array::from_fn(|edge| {
                ((truth.edges()[edge] - region.edges()[edge]) / size[edge % 2] / regressed::NUDGE_UNIT) as f32
            }));
            if overlap > 0.45 {
                crop.content = Content::Known(category);
                crop.azimuth = azimuth.map(|azimuth| if mirrored { azimuth.mirrored() } else { azimuth });
                crop.elevation = elevation.map(|degrees| (degrees / regressed::ELEVATION_UNIT) as f32);
                crop.coarse = coarse;
                crop.weight *= if hard { 0.7 } else { 1.0 };
            }
        }
        crop
    });
    crops.collect()
}

/// For each map, the leading principal components of its cells, half whitened, and scaled so that
/// a channel's variance is 1 on average.
pub(super) fn cell_projections(
    scenes: &Scenes<'_>,
    features: &Features,
    recipe: &Recipe,
    progress: &dyn Progress,
) -> Result<Vec<Matrix>> {
    let stride = scenes.all.len().div_ceil(600);
    let samples = scenes.each(
        ("Measuring the channels", progress),
        |index, _| index % stride == 0,
        |_, picture, objects, _| {
            let region = objects.first().and_then(|object| object.region).unwrap_or(picture.frame());
            features.maps(&features.patch(picture, region))
        },
    )?;
    let projections =
        features.shapes()?.into_iter().zip(&recipe.cell_channels).enumerate().map(|(map, (shape, &wanted))| {
            let channels = shape.channels;
            let mut cells: Vec<f32> =
                samples.iter().flat_map(|(_, maps)| maps[map].cells().flatten()).copied().collect();
            let count = (cells.len() / channels) as f32;
            let means: Vec<f32> = column_sums(&cells, channels).iter().map(|sum| sum / count).collect();
            cells.iter_mut().zip(means.iter().cycle()).for_each(|(value, mean)| *value -= mean);
            let scatter = product(rows(&cells, channels).transpose(), rows(&cells, channels));
            let covariance =
                Mat::from_fn(channels, channels, |row, column| f64::from(scatter[row * channels + column] / count));
            let eigen = covariance
                .self_adjoint_eigen(Side::Lower)
                .map_err(|_| Error::Data("the photos' channels are not finite".into()))?;

            let leading: Vec<_> =
                (0..channels).rev().take(wanted).map(|at| (at, eigen.S()[at].max(1e-8).sqrt())).collect();
            let typical = leading.iter().map(|(_, deviation)| deviation).sum::<f64>() / leading.len() as f64;
            let row = |&(at, deviation): &(usize, f64)| {
                eigen.U().col(at).iter().map(|value| (value / (deviation * typical).sqrt()) as f32).collect::<Vec<_>>()
            };
            let weights: Vec<f32> = leading.iter().flat_map(row).collect();
            let biases: Vec<f32> =
                weights.chunks(channels).map(|row| -row.iter().zip(&means).map(|(a, b)| a * b).sum::<f32>()).collect();
            Ok(Matrix::quantise(&weights, &biases, 8))
        });
    projections.collect()
}
