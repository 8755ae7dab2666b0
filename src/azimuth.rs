use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// Which way an object faces, in degrees from 0 up to 360.
///
/// At 0 its front faces the camera, at 90 it points to the left of the picture, at 180 away and
/// at 270 to the right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Azimuth(f64);

impl Azimuth {
    /// Wraps any finite number of degrees onto the circle.
    pub fn new(degrees: f64) -> Result<Self> {
        if degrees.is_finite() {
            Ok(Self::wrapping(degrees))
        } else {
            Err(Error::Input(format!("{degrees} is not an angle")))
        }
    }

    /// The `index`th of `count` directions spread evenly from 0.
    pub fn nth(index: usize, count: usize) -> Self {
        Self::wrapping(360.0 * index as f64 / count.max(1) as f64)
    }

    fn wrapping(degrees: f64) -> Self {
        // A tiny negative angle rounds up to 360, and adding 0 turns -0 into 0.
        let wrapped = degrees.rem_euclid(360.0) + 0.0;
        Self(if wrapped < 360.0 { wrapped } else { 0.0 })
    }

    /// The angle in degrees.
    pub fn degrees(self) -> f64 {
        self.0
    }

    /// The angle in radians.
    pub fn radians(self) -> f64 {
        self.0.to_radians()
    }

    /// The azimuth of the same object in the mirrored picture.
    #[must_use]
    pub fn mirrored(self) -> Self {
        Self::wrapping(-self.0)
    }

    /// The azimuth after a turn of `degrees`.
    #[must_use]
    pub fn turned(self, degrees: f64) -> Self {
        Self::wrapping(self.0 + degrees)
    }

    /// The shorter turn from here to `other`, from -180 up to 180.
    pub fn turn_to(self, other: Self) -> f64 {
        Self::wrapping(other.0 - self.0 + 180.0).0 - 180.0
    }

    /// The angle between the two, from 0 to 180.
    pub fn distance(self, other: Self) -> f64 {
        self.turn_to(other).abs()
    }

    /// `exp(concentration (cos d - 1))` of the angle `d` between the two: 1 where they agree.
    pub fn closeness(self, other: Self, concentration: f64) -> f64 {
        (concentration * ((self.radians() - other.radians()).cos() - 1.0)).exp()
    }

    /// To the nearest tenth of a degree.
    #[must_use]
    pub fn rounded(self) -> Self {
        Self::wrapping((self.0 * 10.0).round() / 10.0)
    }
}

impl TryFrom<f64> for Azimuth {
    type Error = Error;

    fn try_from(degrees: f64) -> Result<Self> {
        Self::new(degrees)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stays_on_the_circle() {
        for (given, wrapped) in [(-1e-20, 0.0), (360.0, 0.0), (-90.0, 270.0), (725.0, 5.0)] {
            assert_eq!(Azimuth::new(given).unwrap().degrees(), wrapped);
        }
        assert_eq!(Azimuth::new(359.97).unwrap().rounded().degrees(), 0.0);
        assert!(Azimuth::new(f64::NAN).is_err());
    }

    #[test]
    fn a_turn_takes_the_shorter_way_and_a_mirror_negates_it() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let from = Azimuth::new(random.f64() * 360.0).unwrap();
            let turn = random.f64() * 358.0 - 179.0;
            let to = from.turned(turn);
            assert!((from.turn_to(to) - turn).abs() < 1e-9);
            assert!((from.mirrored().turn_to(to.mirrored()) + turn).abs() < 1e-9);
        }
    }
}
