//! The azimuth of each frame of an uneven turn, and where the turn closes.

use std::f64::consts::TAU;

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use super::flow::{Blocks, Flow};
use super::study::Study;
use crate::projector::normalise;
use crate::{Azimuth, Error, Result};

/// Which way the side nearest the camera moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// The azimuth grows: clockwise, seen from above.
    Left,
    /// The azimuth shrinks.
    Right,
}

/// What the user says about a turn. Whatever is left out is estimated. Views count from 0.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Marks {
    /// The view of the object's front. All the azimuths, given ones too, are turned to make it 0.
    /// With neither this nor any of `azimuths`, it is the first.
    pub front: Option<usize>,
    /// The azimuth of each view, or of some. The others are fitted between them.
    pub azimuths: Vec<Option<Azimuth>>,
    /// The view that is back where the first was, or the number of views if the next would be.
    pub closes: Option<usize>,
    /// Which way it turns.
    pub direction: Option<Direction>,
    /// Whether the views are evenly spaced, as from a turntable.
    pub even: bool,
}

/// How a turn went.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Course {
    /// The azimuth of each view.
    pub azimuths: Vec<Azimuth>,
    /// As in [`Marks`]. `None` if no view came back near the first: a whole turn was then assumed,
    /// unless azimuths were given.
    pub closes: Option<usize>,
    /// Which way it turned.
    pub direction: Direction,
}

impl Marks {
    /// The views whose azimuth is known, in order. Fails if a mark is not among `count` views.
    pub(super) fn pins(&self, count: usize) -> Result<Vec<(usize, Azimuth)>> {
        let refuse = |fault: &str| Err(Error::Input(format!("there are {count} views, so {fault}")));
        if self.front.is_some_and(|front| front >= count) {
            return refuse("the front is not one of them");
        } else if self.azimuths.len() > count {
            return refuse(&format!("{} azimuths are too many", self.azimuths.len()));
        } else if self.closes.is_some_and(|closes| !(3..=count).contains(&closes)) {
            return refuse("the turn cannot close there");
        }
        let pins: Vec<_> = self.azimuths.iter().enumerate().filter_map(|(at, given)| Some((at, (*given)?))).collect();
        Ok(if pins.is_empty() { vec![(0, Azimuth::default())] } else { pins })
    }
}

/// The course of the turn under `study`, through `pins`, with the marked front at 0.
pub(super) fn course(study: &Study<'_>, marks: &Marks, pins: &[(usize, Azimuth)]) -> Course {
    let mut course = pinned(study, marks, pins);
    let front = marks.front.map_or(0.0, |front| course.azimuths[front].degrees());
    course.azimuths.iter_mut().for_each(|azimuth| *azimuth = azimuth.turned(-front));
    course
}

fn pinned(study: &Study<'_>, marks: &Marks, pins: &[(usize, Azimuth)]) -> Course {
    let count = study.len();
    if pins.len() == count {
        let azimuths: Vec<Azimuth> = pins.iter().map(|pin| pin.1).collect();
        let turned: f64 = azimuths.windows(2).map(|pair| pair[0].turn_to(pair[1])).sum();
        let direction = if turned < 0.0 { Direction::Right } else { Direction::Left };
        return Course { azimuths, closes: (turned.abs() > 300.0).then_some(count), direction };
    }
    let unlike = Unlikeness::of(study);
    let keys = if marks.even { (0..count).collect() } else { unlike.keys() };
    let closes = marks.closes.or_else(|| unlike.closure(&keys));
    let end = closes.unwrap_or(count);
    let mut around: Vec<usize> = keys.iter().copied().filter(|&key| key < end).collect();
    let turn = around.len();
    // The first view stands in for the one that would close the turn.
    around.extend(if end < count { vec![end] } else { vec![0] });
    around.extend(keys.iter().filter(|&&key| key > end));

    let rough: Vec<f64> = around.windows(2).map(|pair| unlike.step(pair[0], pair[1])).collect();
    let whole: f64 = rough[..turn].iter().sum();
    let blocks: Vec<Blocks> = around.iter().map(|&key| Blocks::of(&study.stage(key))).collect();
    let flow = |(pair, step): (&[Blocks], &f64)| {
        Flow::between(&pair[0], &pair[1], (1.5 * 360.0 * step / whole).min(50.0), 0.0)
    };
    let flows: Vec<Flow> = blocks.windows(2).zip(&rough).map(flow).collect();
    let steps = if marks.even { vec![1.0; rough.len()] } else { levelled(&rough, turn) };

    let whole: f64 = steps[..turn].iter().sum();
    let mut turned = vec![0.0; count];
    let mut before = 0.0;
    for (pair, step) in around.windows(2).zip(&steps) {
        let step = 360.0 * step / whole;
        let until = if pair[1] == 0 { count } else { pair[1] };
        for (at, turned) in (pair[0]..).zip(&mut turned[pair[0]..until]) {
            let (gone, left) = (unlike.step(pair[0], at), unlike.step(at, pair[1]));
            *turned = before + if at == pair[0] { 0.0 } else { step * gone / (gone + left) };
        }
        before += step;
    }
    if end < count {
        turned[around[around.len() - 1]..].fill(before);
    }

    let leftwards: f32 = flows.iter().map(Flow::leftwards).sum();
    let seen = if leftwards < 0.0 { Direction::Right } else { Direction::Left };
    let other = if seen == Direction::Left { Direction::Right } else { Direction::Left };
    let bent = |direction| through(&turned, direction, pins);
    // Pins that fit the other direction much better overrule the flow.
    let direction = marks.direction.unwrap_or(if bent(other).1 + 45.0 < bent(seen).1 { other } else { seen });
    Course { azimuths: bent(direction).0, closes, direction }
}

/// The azimuths after each of `turned` degrees, bent to pass through `pins`, and the degrees of bending.
fn through(turned: &[f64], direction: Direction, pins: &[(usize, Azimuth)]) -> (Vec<Azimuth>, f64) {
    let sign = if direction == Direction::Left { 1.0 } else { -1.0 };
    let (first, start) = pins[0];
    let straight = |at: usize| start.turned(sign * (turned[at] - turned[first]));
    // How far each pin is from the straight course, by degrees turned. The first recurs a turn away.
    let mut knots: Vec<(f64, f64)> = Vec::new();
    for &(at, azimuth) in pins {
        let before = knots.last().map_or(0.0, |knot| knot.1);
        knots.push((turned[at], before + straight(at).turned(before).turn_to(azimuth)));
    }
    let bending = knots.windows(2).map(|pair| (pair[1].1 - pair[0].1).abs()).sum();
    let last = knots[knots.len() - 1];
    knots.insert(0, ((last.0 - 360.0).min(turned[first]), last.1));
    knots.push(((turned[first] + 360.0).max(last.0), 0.0));
    let azimuth = |at: usize| {
        let next = 1 + pins.partition_point(|pin| pin.0 <= at);
        let ((from, low), (to, high)) = (knots[next - 1], knots[next]);
        straight(at).turned(low + (high - low) * ((turned[at] - from) / (to - from).max(1e-9)).clamp(0.0, 1.0))
    };
    ((0..turned.len()).map(azimuth).collect(), bending)
}

/// `steps`, of which the first `turn` make one turn, less what is due to the object's shape: its
/// look changes faster from some sides than others, and equally fast from opposite ones. If little
/// unevenness is left after that, it is taken for noise.
fn levelled(steps: &[f64], turn: usize) -> Vec<f64> {
    /// How far the log of an even turn's steps strays.
    const NOISE: f64 = 0.2;
    let logs = DVector::from_iterator(steps.len(), steps.iter().map(|step| step.ln()));
    let mut levelled = steps.to_vec();
    for _ in 0..3 {
        let (whole, mut before) = (levelled[..turn].iter().sum::<f64>(), 0.0);
        let middle = |step: &f64| {
            before += step;
            TAU * (before - step / 2.0) / whole
        };
        let middles: Vec<f64> = levelled.iter().map(middle).collect();
        let wave = |at: usize, term: usize| match term {
            0 => 1.0,
            _ => (2.0 * term.div_ceil(2) as f64 * middles[at] + term as f64 * TAU / 4.0).cos(),
        };
        let waves = DMatrix::from_fn(steps.len(), 5, wave);
        let stiffness = [0.0, 0.1, 0.1, 0.3, 0.3].map(|share| share * steps.len() as f64 + 1e-6);
        let normal = waves.transpose() * &waves + DMatrix::from_diagonal(&DVector::from_row_slice(&stiffness));
        let Some(solver) = normal.cholesky() else { break };
        let rest = &logs - &waves * solver.solve(&(waves.transpose() * &logs));
        let trust = (1.0 - NOISE.powi(4) / (rest.norm_squared() / steps.len() as f64).powi(2).max(1e-12)).max(0.0);
        levelled = rest.iter().map(|log| (trust * log).exp()).collect();
    }
    levelled
}

/// How unlike each two views are, as a share of how unlike most are.
struct Unlikeness(DMatrix<f32>);

impl Unlikeness {
    fn of(study: &Study<'_>) -> Self {
        let unit = |view: usize| {
            let mut values = study.stage(view).sketch(&study.backdrops);
            normalise(&mut values);
            DVector::from_vec(values)
        };
        let units = DMatrix::from_columns(&(0..study.len()).map(unit).collect::<Vec<_>>());
        let distances = (units.transpose() * units).map(|cosine| (-cosine.clamp(0.05, 1.0 - 1e-6).ln()).sqrt());
        let mut sorted = distances.as_slice().to_vec();
        sorted.sort_by(f32::total_cmp);
        let far = sorted[sorted.len() * 3 / 4];
        Self(distances / far)
    }

    /// In proportion to the angle between two near views.
    fn step(&self, from: usize, to: usize) -> f64 {
        f64::from(self.0[(from, to)]).powf(1.6)
    }

    /// The views at which the object has moved on: not those of a pause, nor of a slip backwards.
    fn keys(&self) -> Vec<usize> {
        let mut keys = vec![0];
        for at in 1..self.0.nrows() {
            let moved = self.0[(keys[keys.len() - 1], at)];
            let mut earlier = keys.iter().rev().skip(1).take((keys.len() / 3).min(8));
            if moved > 0.2 && !earlier.any(|&key| self.0[(key, at)] < (0.7 * moved).min(0.35)) {
                keys.push(at);
            }
        }
        if keys.len() < 4 { (0..self.0.nrows()).collect() } else { keys }
    }

    /// The view that is back at the first, as in [`Marks::closes`]. The first two thirds are passed over,
    /// since many objects look much the same after half a turn.
    fn closure(&self, keys: &[usize]) -> Option<usize> {
        let (count, apart) = (self.0.nrows(), |at: usize| self.0[(0, at)]);
        let strides: Vec<f32> = keys.windows(2).map(|pair| self.0[(pair[0], pair[1])]).collect();
        let mut early = 0.66 * strides.iter().sum::<f32>();
        let passed = strides.iter().take_while(|&stride| {
            early -= stride;
            early > 0.0
        });
        let nearest = (keys[passed.count() + 1]..count).min_by(|&a, &b| apart(a).total_cmp(&apart(b)))?;
        // Where the first view lies among the late ones, it is nearer one than that is to the next.
        let near = keys.partition_point(|&key| key < nearest).min(strides.len());
        let stride = strides[near.saturating_sub(3)..near].iter().copied().fold(f32::MAX, f32::min);
        let last = nearest >= keys[keys.len() - 1];
        if apart(nearest) < 0.5 * stride
            || (!last && apart(nearest) < stride.max(0.4) && apart(nearest) < 0.8 * apart(count - 1))
        {
            return Some(nearest.max(3));
        }
        let longest = strides.iter().copied().fold(0.0, f32::max);
        (apart(count - 1) < (1.25 * longest).max(0.7)).then_some(count)
    }
}
