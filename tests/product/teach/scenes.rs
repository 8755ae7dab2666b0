//! Turntable sequences from the data sets, and the ways that tests make them harder.

use std::path::Path;

use viewfold::dataset::{Label, Manifest, Split, read_photo};
use viewfold::teach::{Lesson, Marks};
use viewfold::{Azimuth, Model, Picture, Prediction, Region};

pub(super) use crate::{answer, sample, sample_path};

/// One frame and its true azimuth.
pub type Frame = (Picture<'static>, Azimuth);

/// The frames of each `wanted` object of a set, by name, in the manifest's order.
pub fn sequences(set: &Path, wanted: impl Fn(&Label) -> bool) -> Vec<(String, Vec<Frame>)> {
    let labels: Vec<_> = Manifest::read(set.join("labels.csv")).unwrap().labels.into_iter().filter(wanted).collect();
    let frame = |label: &Label| (read_photo(&label.image).unwrap(), label.azimuth.unwrap());
    let objects = labels.chunk_by(|a, b| a.instance == b.instance);
    objects.map(|labels| (labels[0].instance.clone().unwrap(), labels.iter().map(frame).collect())).collect()
}

/// Everyday photos to stand objects in.
pub fn backgrounds(data: &Path) -> Vec<Picture<'static>> {
    let manifest = Manifest::read(data.join("pascal/labels.csv")).unwrap();
    manifest.photos(Split::Train).iter().step_by(37).map(|labels| read_photo(&labels[0].image).unwrap()).collect()
}

/// The object of a frame with a plain backdrop, up to 25% larger or smaller and up to 15% of the
/// frame off centre, in front of `background`. The scene is 1.5 times the frame's size.
pub fn pasted(frame: &Picture<'_>, background: &Picture<'_>, random: &mut fastrand::Rng) -> Picture<'static> {
    let mut between = |reach: f64| (2.0 * random.f64() - 1.0) * reach;
    let (width, height, scale) = (frame.width() as f64, frame.height() as f64, 1.0 + between(0.25));
    let (x, y) = ((0.75 + between(0.15) - scale / 2.0) * width, (0.75 + between(0.15) - scale / 2.0) * height);
    let [across, down] = [frame.width() * 3 / 2, frame.height() * 3 / 2];
    paste(frame, &background.resized(across, down), Region::new(x, y, scale * width, scale * height).unwrap())
}

/// `scene` with `frame` stretched over `place`, but for what is near the colour of its corner.
pub fn paste(frame: &Picture<'_>, scene: &Picture<'_>, place: Region) -> Picture<'static> {
    let object = frame.resized(place.width() as usize, place.height() as usize);
    let backdrop = frame.pixels()[0];
    Picture::from_fn(scene.width(), scene.height(), |x, y| {
        let behind = scene.pixels()[y * scene.width() + x];
        let [x, y] = [x as isize - place.x() as isize, y as isize - place.y() as isize].map(|at| at as usize);
        let inside = x < object.width() && y < object.height();
        let front = if inside { object.pixels()[y * object.width() + x] } else { backdrop };
        let difference = (0..3).map(|at| front[at].abs_diff(backdrop[at])).max().unwrap();
        let alpha = ((f32::from(difference) - 12.0) / 12.0).clamp(0.0, 1.0);
        [0, 1, 2].map(|at| (alpha * f32::from(front[at]) + (1.0 - alpha) * f32::from(behind[at])) as u8)
    })
}

/// `frames` as if held, a little unsteadily, in front of `room`. The camera pans over the share
/// `panning` of the room during the turn. The film is 1.3 times the frames' size.
pub fn filmed(frames: &[Frame], room: &Picture<'_>, panning: f64) -> Vec<Frame> {
    let film = |(at, (frame, azimuth)): (usize, &Frame)| {
        let (gone, width, height) = (at as f64 / frames.len() as f64, frame.width() as f64, frame.height() as f64);
        let (across, down) = (room.width() as f64, room.height() as f64);
        let seen = Region::new(panning * gone * across, 0.0, (1.0 - panning) * across, down).unwrap();
        let scene = room.resample(seen, (1.3 * width) as usize, (1.3 * height) as usize);
        let [x, y] = [11.0, 17.0].map(|pace| 0.15 + 0.04 * (pace * gone).sin());
        (paste(frame, &scene, Region::new(x * width, y * height, width, height).unwrap()), *azimuth)
    };
    frames.iter().enumerate().map(film).collect()
}

/// The places of the frames that an uneven turn keeps: the first, and each other with a chance that
/// wanders between 0.35 and 1 round the turn. No more than 45 degrees go by unseen.
pub fn unevenly(count: usize, random: &mut fastrand::Rng) -> Vec<usize> {
    let (phase, waves) = (random.f64(), 1.0 + random.f64());
    let mut kept = vec![0];
    for at in 1..count {
        let chance = 0.675 + 0.325 * (std::f64::consts::TAU * (phase + waves * at as f64 / count as f64)).sin();
        if random.f64() < chance || 8 * (at + 1 - kept[kept.len() - 1]) > count {
            kept.push(at);
        }
    }
    kept
}

/// The percentage of `errors` that are at most `limit`.
pub fn within(errors: &[f64], limit: f64) -> f64 {
    100.0 * errors.iter().filter(|&&error| error <= limit).count() as f64 / errors.len() as f64
}

pub fn median(errors: &[f64]) -> f64 {
    let mut sorted = errors.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2]
}

pub fn mean(errors: &[f64]) -> f64 {
    errors.iter().sum::<f64>() / errors.len() as f64
}

/// The page's turning scooter, every 15 degrees from its front.
pub fn scooter() -> Vec<Frame> {
    (0..24).map(|step| (sample(&format!("scooter-{:03}", 15 * step)), Azimuth::nth(step, 24))).collect()
}

/// A lesson of `frames`, and the marks that give their azimuths.
pub fn lesson<'a>(frames: impl IntoIterator<Item = &'a Frame>) -> (Lesson, Marks) {
    let (mut lesson, mut marks) = (Lesson::default(), Marks::default());
    for (picture, azimuth) in frames {
        lesson.show(picture, None).unwrap();
        marks.azimuths.push(Some(*azimuth));
    }
    (lesson, marks)
}

/// `model` after it has been taught `frames` at their true azimuths.
pub fn taught<'a>(mut model: Model, name: &str, frames: impl IntoIterator<Item = &'a Frame>) -> Model {
    let (lesson, marks) = lesson(frames);
    model.teach(name, &lesson, &marks).unwrap();
    model
}

/// The error of an answer's azimuth, or 180 unless it has one and is of the category `name`.
pub fn error(answer: &Prediction, name: &str, truth: Azimuth) -> f64 {
    answer.azimuth.filter(|_| answer.category.as_deref() == Some(name)).map_or(180.0, |found| found.distance(truth))
}
