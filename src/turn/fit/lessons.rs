//! The pairs that the network learns from.

use fastrand::Rng;

use super::spin::Spin;
use super::spoil::{Disguise, between, disturbed, hidden, rolled};
use crate::Picture;
use crate::turn::align::Alignment;
use crate::turn::evidence::Way;
use crate::turn::view::View;

/// Neighbouring frames that one batch of pairs is drawn from. Each is made ready once, for several pairs.
const FRAMES: usize = 20;

/// A pair and its answer.
pub(in crate::turn) struct Lesson {
    pub(in crate::turn) ways: [Way; 2],
    /// `None` if the photos have too little in common.
    pub(in crate::turn) turn: Option<f32>,
}

impl Lesson {
    pub(in crate::turn) fn new(views: [&View; 2], turn: Option<f64>) -> Option<Self> {
        Some(Self { ways: Way::both(&Alignment::new(views)?), turn: turn.map(|turn| turn as f32) })
    }
}

/// From 0 to 95%, as in the paper, and more often the lesser shares, from which there is more to learn.
pub(super) fn occlusion(random: &mut Rng) -> f64 {
    let most = if random.bool() { 0.6 } else { 0.95 };
    between(random, 0.0, most)
}

/// About `density` pairs for each of some neighbouring frames of `spin`, and a few with `strangers`.
pub(in crate::turn) fn draw(spin: &Spin, strangers: &[&Picture<'_>], density: usize, random: &mut Rng) -> Vec<Lesson> {
    let (disguise, start) = (Disguise::new(random), random.usize(..spin.frames.len()));
    let frames = spin.frames.iter().cycle().skip(start).take(FRAMES.min(spin.frames.len()));
    let spin = Spin {
        name: String::new(),
        frames: frames.map(|(azimuth, frame)| (*azimuth, disguise.put_on(frame))).collect(),
    };
    let mut prepare = |picture: &Picture<'_>, hide: bool| {
        let mut picture = hidden(picture, if hide { occlusion(random) } else { 0.0 }, random);
        if random.f32() < 0.08 {
            picture = rolled(&picture, between(random, -6.0, 6.0));
        }
        if random.f32() < 0.12 {
            picture = disturbed(&picture, random);
        }
        View::whole(&picture)
    };
    let views: Vec<_> = spin.frames.iter().map(|(_, frame)| [false, true].map(|hide| prepare(frame, hide))).collect();
    let strangers: Vec<_> =
        strangers.iter().enumerate().map(|(at, picture)| prepare(&disguise.put_on(picture), at % 3 == 2)).collect();

    let mut lessons = Vec::new();
    for (from, [first, _]) in views.iter().enumerate() {
        for _ in 0..density {
            let (sizes, related) = match random.u32(..100) {
                0..88 => (0.0..=31.0, true),
                88..98 => (31.0..=50.0, true),
                _ => (70.0..=130.0, false),
            };
            let Some(to) = spin.partner(from, sizes, random) else { continue };
            let second = &views[to][usize::from(random.f32() < 0.6)];
            lessons.extend(Lesson::new([first, second], related.then(|| spin.turn(from, to))));
        }
    }
    for stranger in strangers.iter().cycle().take(lessons.len() / 7) {
        lessons.extend(Lesson::new([&views[random.usize(..views.len())][0], stranger], None));
    }
    lessons
}
