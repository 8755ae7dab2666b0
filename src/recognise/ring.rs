//! A distribution over the circle of azimuths.

use super::prediction::tidy;
use crate::{Azimuth, AzimuthChance, Prediction};

pub(crate) const STEPS: usize = 72;

/// The chance of each direction, in steps of 5 degrees. They sum to 1.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ring(pub(crate) [f32; STEPS]);

impl Ring {
    /// Spreads the weights of views that lie evenly round the circle, each about as far as the next.
    pub(crate) fn from_views(weights: &[f32]) -> Self {
        let concentration = (weights.len() as f64 / 4.0).powi(2).min(400.0);
        let mut ring = [1e-12; STEPS];
        let total: f32 = weights.iter().sum();
        for (view, weight) in weights.iter().enumerate().filter(|(_, weight)| **weight > 1e-6 * total) {
            let centre = Azimuth::nth(view, weights.len());
            for (step, chance) in ring.iter_mut().enumerate() {
                *chance += weight / total * Azimuth::nth(step, STEPS).closeness(centre, concentration) as f32;
            }
        }
        let total: f32 = ring.iter().sum();
        Self(ring.map(|chance| chance / total))
    }

    /// The centre of the lobe with the most probability, not the highest point, and between steps.
    pub(crate) fn peak(&self) -> Azimuth {
        const REACH_DEGREES: f64 = 40.0;
        let weight = |turn: f64| (1.0 - (turn / REACH_DEGREES).powi(2)).max(0.0);
        let window: [f32; STEPS] =
            std::array::from_fn(|step| weight(Azimuth::default().distance(Azimuth::nth(step, STEPS))) as f32);
        let mass = |centre: usize| {
            self.0[centre..].iter().chain(&self.0[..centre]).zip(window).map(|(a, b)| a * b).sum::<f32>()
        };
        let masses: [f32; STEPS] = std::array::from_fn(mass);
        let best = (0..STEPS).max_by(|&a, &b| masses[a].total_cmp(&masses[b])).unwrap_or(0);
        (0..3).fold(Azimuth::nth(best, STEPS), |centre, _| {
            let (mut moment, mut total) = (0.0, 1e-12);
            for (step, &chance) in self.0.iter().enumerate() {
                let turn = centre.turn_to(Azimuth::nth(step, STEPS));
                moment += f64::from(chance) * weight(turn) * turn;
                total += f64::from(chance) * weight(turn);
            }
            centre.turned(moment / total)
        })
    }
}

impl Prediction {
    /// Sets the azimuth and its distribution.
    pub(crate) fn face(&mut self, azimuth: Azimuth, ring: &Ring) {
        self.azimuth = Some(azimuth.rounded());
        let chance = |(step, &chance)| AzimuthChance { azimuth: Azimuth::nth(step, STEPS), probability: tidy(chance) };
        self.azimuths = ring.0.iter().enumerate().map(chance).collect();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_peak_falls_between_views_and_ignores_a_lesser_lobe() {
        for degrees in [0.0, 7.0, 100.0, 356.0] {
            let truth = Azimuth::new(degrees).unwrap();
            let weight = |view: Azimuth| view.closeness(truth, 25.0) + 0.7 * view.closeness(truth.turned(180.0), 25.0);
            let views: Vec<f32> = (0..24).map(|view| weight(Azimuth::nth(view, 24)) as f32).collect();
            let ring = Ring::from_views(&views);
            assert!((ring.0.iter().sum::<f32>() - 1.0).abs() < 1e-5);
            assert!(ring.peak().distance(truth) < 0.5, "{:?} for {degrees}", ring.peak());
        }
    }
}
