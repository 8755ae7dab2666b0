//! The paper's experiment, and the other scores in `docs/turn.md`.

mod figure;
mod tables;

use std::path::Path;

use super::fit::{Spin, disturbed, hidden, in_parallel};
use super::pair::Pair;
use super::view::View;
use super::{Chain, Method, Options, Turn, Weights};
use crate::dataset::Split;
use crate::eval::Share;
use crate::{Azimuth, Model, Picture, Progress, Result};

/// The percentages of the object that are hidden.
pub const OCCLUSIONS: [u32; 11] = [0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 95];

/// Answers, each beside the true turn.
#[derive(Clone, Debug, Default)]
pub struct Trials(pub Vec<(f64, Turn)>);

fn error(truth: f64, answer: &Turn) -> Option<f64> {
    let [truth, answer] = [truth, answer.turn?].map(|turn| Azimuth::default().turned(turn));
    Some(truth.distance(answer))
}

impl Trials {
    /// Those whose error is strictly under `degrees`. Null counts as wrong.
    pub fn within(&self, degrees: f64) -> Share {
        self.0.iter().map(|(truth, answer)| error(*truth, answer).is_some_and(|error| error < degrees - 1e-6)).collect()
    }

    /// Those with the right sign. Null counts as wrong.
    pub fn signed(&self) -> Share {
        self.0.iter().map(|(truth, answer)| answer.turn.is_some_and(|turn| turn * truth > 0.0)).collect()
    }

    /// Those answered null.
    pub fn null(&self) -> Share {
        self.0.iter().map(|(_, answer)| answer.turn.is_none()).collect()
    }

    /// Of those answered, the ones whose error is within their uncertainty.
    pub fn covered(&self) -> Share {
        self.0.iter().filter_map(|(truth, answer)| Some(error(*truth, answer)? <= answer.uncertainty?)).collect()
    }
}

/// Scores `weights`, with `model`'s projectors as the command line and the page use them.
#[derive(Clone, Copy)]
pub struct Study<'a> {
    /// What is scored.
    pub weights: &'a Weights,
    /// What objects are taught to, and what knows the categories.
    pub model: &'a Model,
    /// Every `stride`th frame of a spin is the first of a pair.
    pub stride: usize,
    /// It advances once for each spin of each experiment.
    pub progress: &'a dyn Progress,
}

/// Two photos and the turn between them.
type Question = ([Picture<'static>; 2], f64);

impl Study<'_> {
    /// What `ask` makes of each spin's first frames in turn.
    fn each<T: Send>(&self, spins: &[Spin], ask: impl Fn(usize, usize, &mut fastrand::Rng) -> Vec<T> + Sync) -> Vec<T> {
        in_parallel(spins.len(), self.progress, |at, random| {
            (0..spins[at].frames.len()).step_by(self.stride.max(1)).flat_map(|from| ask(at, from, random)).collect()
        })
    }

    fn answer(
        &self,
        spins: &[Spin],
        question: impl Fn(usize, usize, &mut fastrand::Rng) -> Option<Question> + Sync,
    ) -> Trials {
        let options = Options { model: Some(self.model), ..Options::default() };
        Trials(self.each(spins, |at, from, random| {
            let answer = |([first, second], truth): Question| {
                Some((truth, self.weights.between(&first, &second, options).ok()?))
            };
            question(at, from, random).and_then(answer).into_iter().collect()
        }))
    }

    /// The paper's experiment, with no model: for each of `occlusions`, the trials of each of
    /// [`Method::ALL`]. Turns are drawn evenly from -30 to 30 degrees, and every cell has the same pairs.
    pub fn methods(&self, spins: &[Spin], occlusions: &[u32]) -> Vec<[Trials; 5]> {
        let rows = self.each(spins, |at, from, random| {
            let spin = &spins[at];
            let (first, to) =
                (View::whole(&spin.frames[from].1), spin.partner(from, 0.0..=30.0, random).unwrap_or(from));
            let band = random.fork();
            let level = |percent: &u32| {
                let second = View::whole(&hidden(&spin.frames[to].1, f64::from(*percent) / 100.0, &mut band.clone()));
                let pair = Pair::new(self.weights, [&first, &second]);
                Method::ALL.map(|method| (spin.turn(from, to), pair.answer(method, false)))
            };
            vec![occlusions.iter().map(level).collect::<Vec<_>>()]
        });
        let cell = |level: usize, method: usize| Trials(rows.iter().map(|row| row[level][method].clone()).collect());
        (0..occlusions.len()).map(|level| std::array::from_fn(|method| cell(level, method))).collect()
    }

    /// Pairs whose turn is within `sizes` either way, with `percent` of the second photo's object hidden.
    pub fn turns(&self, spins: &[Spin], sizes: std::ops::RangeInclusive<f64>, percent: u32) -> Trials {
        self.answer(spins, |at, from, random| {
            let (spin, to) = (&spins[at], spins[at].partner(from, sizes.clone(), random)?);
            let second = hidden(&spin.frames[to].1, f64::from(percent) / 100.0, random);
            Some(([spin.frames[from].1.clone(), second], spin.turn(from, to)))
        })
    }

    /// As [`Self::turns`], with the second photo shrunk, shifted and made darker or brighter.
    pub fn disturbed(&self, spins: &[Spin], sizes: std::ops::RangeInclusive<f64>) -> Trials {
        self.answer(spins, |at, from, random| {
            let (spin, to) = (&spins[at], spins[at].partner(from, sizes.clone(), random)?);
            Some(([spin.frames[from].1.clone(), disturbed(&spin.frames[to].1, random)], spin.turn(from, to)))
        })
    }

    /// Pairs of different objects. There are at least two `spins`.
    pub fn strangers(&self, spins: &[Spin]) -> Trials {
        self.answer(spins, |at, from, random| {
            let other = &spins[(at + random.usize(1..spins.len())) % spins.len()];
            Some(([spins[at].frames[from].1.clone(), random.choice(&other.frames)?.1.clone()], 0.0))
        })
    }

    /// The model taught each spin from its views at multiples of 20 degrees, and the spins without those views.
    pub fn teach(&self, spins: &[Spin]) -> Result<(Model, Vec<Spin>)> {
        let mut model = self.model.clone();
        let mut rest = Vec::new();
        for spin in spins {
            let (shown, frames): (Vec<_>, _) =
                spin.frames.iter().cloned().partition(|frame| frame.0.degrees() % 20.0 == 0.0);
            let mut lesson = crate::teach::Lesson::default();
            shown.iter().try_for_each(|(_, picture)| lesson.show(picture, None))?;
            let azimuths = shown.iter().map(|(azimuth, _)| Some(*azimuth)).collect();
            model.teach(&spin.name, &lesson, &crate::teach::Marks { azimuths, ..Default::default() })?;
            rest.push(Spin { name: spin.name.clone(), frames });
        }
        Ok((model, rest))
    }

    /// The size of each spin's error after a [`Chain`] has followed it once round, least first.
    /// With `closing` it may recognise its first frames, and without that it only adds up links.
    pub fn drift(&self, spins: &[Spin], closing: bool) -> Vec<f64> {
        let mut errors = in_parallel(spins.len(), self.progress, |at, _| {
            let (mut chain, frames) = (Chain::with(self.weights, !closing), &spins[at].frames);
            let steps = frames.iter().chain(frames.first()).filter_map(|(_, frame)| chain.push(frame, None).ok());
            steps.last().map(|last| (last.turned - 360.0).abs()).into_iter().collect()
        });
        errors.sort_by(f64::total_cmp);
        errors
    }

    /// Runs everything on the data sets in `data`. Gives the tables as Markdown and the paper's Fig. 4 as SVG.
    pub fn report(&self, data: &Path) -> Result<(String, String)> {
        let unseen = Spin::coil(data)?.1;
        let products = Spin::read(&data.join("spins"), |_| true)?;
        let cars = Spin::read(&data.join("epfl-cars"), |label| label.is_for(Split::Test))?;
        self.progress.begin("Scoring", 12 * unseen.len() + 5 * products.len() + 3 * cars.len());
        let curves = self.methods(&unseen, &OCCLUSIONS);
        Ok((tables::write(self, &curves, [&unseen, &products, &cars])?, figure::draw(&curves)))
    }
}
