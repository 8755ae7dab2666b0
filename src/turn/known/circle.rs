//! Weights for every azimuth, or every turn, round the circle.

use crate::turn::network::{Belief, STEP_DEGREES, TURNS, read};
use crate::{Azimuth, Prediction};

const STEPS: usize = 144;
/// Turns past this are more than the flow can be expected to follow.
const REACH_DEGREES: f32 = 35.0;
/// The weight kept for projectors being wrong outright.
const DOUBT: f32 = 0.05;

/// Weights that sum to 1, [`STEP_DEGREES`] apart from 0.
#[derive(Clone, Copy, Debug)]
pub(super) struct Circle([f32; STEPS]);

impl Circle {
    fn from_fn(weight: impl Fn(usize) -> f32) -> Self {
        let weights: [f32; STEPS] = std::array::from_fn(|step| weight(step).max(1e-12));
        let total: f32 = weights.iter().sum();
        Self(weights.map(|weight| weight / total))
    }

    /// A prediction's azimuths, which are two steps apart. Without any, all are alike.
    pub(super) fn of_azimuths(prediction: &Prediction) -> Self {
        let chance =
            |index: usize| prediction.azimuths.get(index % (STEPS / 2)).map_or(0.0, |one| one.probability as f32);
        Self::from_fn(|step| (chance(step / 2) * chance(step.div_ceil(2))).sqrt() / 2.0 + DOUBT / STEPS as f32)
    }

    /// Nothing known.
    pub(super) fn even() -> Self {
        Self::from_fn(|_| 1.0)
    }

    /// A narrow bell round each of some weighted `views`. The best has a weight of 1.
    pub(super) fn of_views(views: impl Iterator<Item = (Azimuth, f32)>) -> Self {
        let concentration = 3f64.to_radians().powi(-2);
        let views: Vec<_> = views.filter(|(_, weight)| *weight > 0.01 * DOUBT).collect();
        Self::from_fn(|step| {
            let bell = |(view, weight): &(Azimuth, f32)| {
                weight * Azimuth::nth(step, STEPS).closeness(*view, concentration) as f32
            };
            views.iter().map(bell).sum::<f32>() + DOUBT
        })
    }

    /// How likely the flow is, given each turn. Photos that have little in common are far apart, and
    /// `far` is what a turn past the reach counts for then. The circle is of azimuths, from `start`.
    pub(super) fn of_turns(belief: &Belief, start: Azimuth, far: f32) -> Self {
        let related = 1.0 / (1.0 + belief.unrelated.clamp(-8.0, 8.0).exp());
        Self::from_fn(|step| {
            let turn = start.turn_to(Azimuth::nth(step, STEPS)) as f32;
            let place = turn / STEP_DEGREES + (TURNS / 2) as f32;
            let chance = |at: f32| {
                belief.turns.get(at as usize).filter(|_| at >= 0.0).unwrap_or(&0.0) * (1.0 - (place - at).abs())
            };
            let beyond = (turn / REACH_DEGREES).powi(4).clamp(0.1, 1.0);
            related * (chance(place.floor()) + chance(place.floor() + 1.0)) + (1.0 - related) * beyond * far
        })
    }

    /// Of turns, allowing for how the flow fails: it reads a turn past its reach as a smaller one, and
    /// a view for its likeness on the other side.
    pub(super) fn doubted(&self) -> Self {
        /// How many times too small it reads such a turn, what that counts for, and what any far turn does.
        const SHORT: f32 = 1.6;
        const FURTHER: f32 = 0.5;
        const ANYWHERE: f32 = 0.02;
        Self::from_fn(|step| {
            let turn = Azimuth::default().turn_to(Azimuth::nth(step, STEPS)) as f32;
            let read = ((turn / SHORT / STEP_DEGREES).round() as isize).rem_euclid(STEPS as isize) as usize;
            let beyond = (turn / REACH_DEGREES).powi(4).min(1.0);
            self.0[step] + beyond * (FURTHER * self.0[read] + ANYWHERE)
        })
    }

    /// The highest weight on the way round from one azimuth to a larger one.
    pub(super) fn most_on(&self, from: Azimuth, to: Azimuth) -> f32 {
        let [from, to] = [from, to].map(|end| (end.degrees() as f32 / STEP_DEGREES).round() as usize);
        (from..=to + if to < from { STEPS } else { 0 }).map(|step| self.0[step % STEPS]).fold(0.0, f32::max)
    }

    /// Both kinds of evidence together, with the other's raised to `power`.
    pub(super) fn times(&self, other: &Self, power: f32) -> Self {
        Self::from_fn(|step| self.0[step] * other.0[step].powf(power))
    }

    /// The distribution of the sum of the two angles.
    pub(super) fn plus(&self, other: &Self) -> Self {
        let twice = [other.negated().0; 2];
        Self::from_fn(|step| self.0.iter().zip(&twice.as_flattened()[STEPS - step..]).map(|(a, b)| a * b).sum())
    }

    pub(super) fn negated(&self) -> Self {
        Self(std::array::from_fn(|step| self.0[(STEPS - step) % STEPS]))
    }

    /// The likeliest angle, and the half-width of the interval round it that holds 90%.
    pub(super) fn read(&self) -> (Azimuth, f32) {
        // The circle is cut opposite its highest point.
        let highest = (0..STEPS).max_by(|a, b| self.0[*a].total_cmp(&self.0[*b])).unwrap_or(0);
        let cut: [f32; STEPS + 1] = std::array::from_fn(|at| self.0[(at + highest + STEPS / 2) % STEPS]);
        let (offset, uncertainty) = read(&cut);
        (Azimuth::nth(highest, STEPS).turned(offset.into()), uncertainty)
    }
}
