//! A Bayes filter over an object's azimuth and how fast it is turning.

use crate::Azimuth;
use crate::recognise::ring::{Ring, STEPS};

/// The speeds that are told apart, in degrees a second.
const SPEEDS: [f32; 17] =
    [-270., -180., -120., -80., -55., -36., -22., -10., 0., 10., 22., 36., 55., 80., 120., 180., 270.];

/// The mean time between each of the things that [`Belief::wait`] allows for.
const DRIFT_MS: f32 = 4000.0;
const RESTART_MS: f32 = 8000.0;
const JERK_MS: f32 = 1500.0;
const SWAP_MS: f32 = 1e6;

/// Frames this far apart make their own mistakes.
const INDEPENDENT_MS: f32 = 100.0;

/// The odds that a frame has front and back swapped, and that it is no guide at all.
const FLIPPED: f32 = 0.4;
const WRONG: f32 = 0.1;

const STEP_DEGREES: f32 = 360.0 / STEPS as f32;

/// The chance of each speed and direction. Knowing the speed keeps it from lagging, and tells a
/// view from its mirror image, which would be turning the other way.
#[derive(Clone, Debug)]
pub(super) struct Belief([[f32; STEPS]; SPEEDS.len()]);

impl Default for Belief {
    fn default() -> Self {
        Self(SPEEDS.map(|speed| [prior(speed) / STEPS as f32; STEPS]))
    }
}

/// Slow turns are the likelier. These sum to about 1.
fn prior(speed: f32) -> f32 {
    0.128 / (1.0 + (speed / 50.0).powi(2))
}

/// The chance that something which happens every `period_ms` on average happens in `elapsed_ms`.
fn happens(elapsed_ms: f32, period_ms: f32) -> f32 {
    -(-elapsed_ms / period_ms).exp_m1()
}

/// `chances` moved on by `steps`, which need not be whole.
fn shifted(chances: &[f32; STEPS], steps: f32) -> [f32; STEPS] {
    let (mut moved, part) = (*chances, steps - steps.floor());
    moved.rotate_right((steps.floor() as isize).rem_euclid(STEPS as isize) as usize);
    std::array::from_fn(|step| (1.0 - part) * moved[step] + part * moved[(step + STEPS - 1) % STEPS])
}

fn either_way(seen: &[f32; STEPS]) -> [f32; STEPS] {
    std::array::from_fn(|step| seen[step] + FLIPPED * seen[(step + STEPS / 2) % STEPS])
}

/// `peak` moved part of the way to what one frame says near it. The filter finds the right side of the
/// object, but trails a turn that comes in fits and starts.
pub(super) fn caught_up(peak: Azimuth, Ring(seen): &Ring) -> Azimuth {
    let (mut moment, mut total) = (0.0, 0.05);
    for (step, chance) in either_way(seen).into_iter().enumerate() {
        let direction = Azimuth::nth(step, STEPS);
        let weight = f64::from(chance) * direction.closeness(peak, 5.0);
        (moment, total) = (moment + weight * peak.turn_to(direction), total + weight);
    }
    peak.turned(0.6 * moment / total)
}

impl Belief {
    /// Lets time pass. The object keeps turning, its speed drifts, and now and then it is jerked
    /// round, stopped or started, or swapped for one that faces anywhere.
    pub(super) fn wait(&mut self, elapsed_ms: f32) {
        let [drift, restart, jerk, swap] =
            [DRIFT_MS, RESTART_MS, JERK_MS, SWAP_MS].map(|every| happens(elapsed_ms, every));
        let (before, ring) = (self.0, self.ring().0);
        for (index, speed) in SPEEDS.into_iter().enumerate() {
            let (slower, faster) = (before[index.saturating_sub(1)], before[(index + 1).min(SPEEDS.len() - 1)]);
            let carried: [f32; STEPS] = std::array::from_fn(|step| {
                let kept = (1.0 - drift) * before[index][step] + drift * (slower[step] + faster[step]) / 2.0;
                (1.0 - restart) * kept + restart * prior(speed) * ring[step]
            });
            let moved = shifted(&carried, speed * elapsed_ms / 1000.0 / STEP_DEGREES);
            // A jerk is of any size, small ones the likelier.
            let decay = 0.75;
            let (mut jerked, mut ahead, mut behind) = ([0.0; STEPS], 0.0, 0.0);
            for turn in 0..STEPS + STEPS / 2 {
                let (on, back) = (turn % STEPS, STEPS - 1 - turn % STEPS);
                (ahead, behind) =
                    (decay * ahead + (1.0 - decay) * moved[on], decay * behind + (1.0 - decay) * moved[back]);
                if turn >= STEPS / 2 {
                    jerked[on] += ahead / 2.0;
                    jerked[back] += behind / 2.0;
                }
            }
            let anywhere = swap * prior(speed) / STEPS as f32;
            self.0[index] = std::array::from_fn(|step| (1.0 - jerk) * moved[step] + jerk * jerked[step] + anywhere);
        }
    }

    /// Takes in one frame's distribution. Frames close in time make the same mistakes, so one
    /// counts for less the sooner it follows the last. Any may have front and back swapped.
    pub(super) fn see(&mut self, Ring(seen): &Ring, elapsed_ms: f32) {
        let weight = (elapsed_ms / INDEPENDENT_MS).min(1.0);
        let likelihoods = either_way(seen).map(|chance| (chance + WRONG / STEPS as f32).powf(weight));
        for chances in &mut self.0 {
            chances.iter_mut().zip(likelihoods).for_each(|(chance, likelihood)| *chance *= likelihood);
        }
        let total: f32 = self.0.as_flattened().iter().sum();
        // The floor keeps the arithmetic off subnormal numbers, which are slow.
        self.0.as_flattened_mut().iter_mut().for_each(|chance| *chance = (*chance / total).max(1e-20));
    }

    /// The chance of each direction, whatever the speed.
    pub(super) fn ring(&self) -> Ring {
        Ring(std::array::from_fn(|step| self.0.iter().map(|chances| chances[step]).sum()))
    }
}
