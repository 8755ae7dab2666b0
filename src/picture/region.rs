use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// A box with some area, in pixels from the top left of a picture. It may reach outside it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Region {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

#[derive(Deserialize)]
struct Unchecked {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

impl TryFrom<Unchecked> for Region {
    type Error = Error;

    fn try_from(given: Unchecked) -> Result<Self> {
        Self::new(given.x, given.y, given.width, given.height)
    }
}

impl Region {
    /// The box with this top left corner and size. Fails if it is empty or not finite.
    pub fn new(x: f64, y: f64, width: f64, height: f64) -> Result<Self> {
        if !(x + y + width + height).is_finite() {
            return Err(Error::Input("the box needs four finite numbers".into()));
        }
        if width <= 0.0 || height <= 0.0 {
            return Err(Error::Input(format!("the box is empty: it is {width} by {height} pixels")));
        }
        Ok(Self { x, y, width, height })
    }

    /// The box with these left, top, right and bottom edges, if that leaves any area.
    pub fn from_edges([left, top, right, bottom]: [f64; 4]) -> Option<Self> {
        let (width, height) = (right - left, bottom - top);
        (width > 0.0 && height > 0.0 && (width + height).is_finite()).then_some(Self { x: left, y: top, width, height })
    }

    /// The whole of a picture of this size.
    pub(crate) fn of_size(width: usize, height: usize) -> Self {
        Self { x: 0.0, y: 0.0, width: width.max(1) as f64, height: height.max(1) as f64 }
    }

    /// The left edge.
    pub fn x(self) -> f64 {
        self.x
    }

    /// The top edge.
    pub fn y(self) -> f64 {
        self.y
    }

    /// The width.
    pub fn width(self) -> f64 {
        self.width
    }

    /// The height.
    pub fn height(self) -> f64 {
        self.height
    }

    /// Left, top, right and bottom.
    pub fn edges(self) -> [f64; 4] {
        [self.x, self.y, self.x + self.width, self.y + self.height]
    }

    /// Width times height.
    pub fn area(self) -> f64 {
        self.width * self.height
    }

    /// The part that lies in both.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let (a, b) = (self.edges(), other.edges());
        Self::from_edges([a[0].max(b[0]), a[1].max(b[1]), a[2].min(b[2]), a[3].min(b[3])])
    }

    /// Intersection over union, from 0 to 1.
    pub fn overlap(self, other: Self) -> f64 {
        let shared = self.intersection(other).map_or(0.0, Self::area);
        shared / (self.area() + other.area() - shared)
    }

    /// Fails if it lies within the first pixel of a larger `frame`, as a box in shares of the frame does.
    pub(crate) fn check_in_pixels(self, frame: Self) -> Result<()> {
        if frame.area() > 4.0 && self.edges().iter().all(|edge| (0.0..=1.0).contains(edge)) {
            return Err(Error::Input(
                "the box is under a pixel: give it in pixels, not in shares of the picture".into(),
            ));
        }
        Ok(())
    }

    /// Grown on each side by `share` of its own size. `share` is above -0.5.
    pub(crate) fn grown(self, share: f64) -> Self {
        self.nudged([-share, -share, share, share]).unwrap_or(self)
    }

    /// With each of its [edges](Self::edges) moved by a share of its size.
    pub(crate) fn nudged(self, shares: [f64; 4]) -> Option<Self> {
        let (edges, size) = (self.edges(), [self.width, self.height]);
        Self::from_edges(std::array::from_fn(|edge| edges[edge] + shares[edge] * size[edge % 2]))
    }

    /// Where it lands when the area `from` is stretched onto the area `to`.
    pub(crate) fn carried(self, from: Self, to: Self) -> Self {
        let (across, down) = (to.width / from.width, to.height / from.height);
        Self {
            x: to.x + (self.x - from.x) * across,
            y: to.y + (self.y - from.y) * down,
            width: self.width * across,
            height: self.height * down,
        }
    }

    /// Where it lands when `frame` is mirrored.
    pub(crate) fn mirrored(self, frame: Self) -> Self {
        Self { x: 2.0 * frame.x + frame.width - self.x - self.width, ..self }
    }

    /// With its edges on whole pixels, unless that would empty it.
    pub(crate) fn rounded(self) -> Self {
        Self::from_edges(self.edges().map(f64::round)).unwrap_or(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refuses_what_is_not_a_box() {
        assert!(Region::new(0.0, 0.0, 0.0, 5.0).is_err());
        assert!(Region::new(0.0, 0.0, 5.0, -1.0).is_err());
        assert!(Region::new(f64::NAN, 0.0, 5.0, 5.0).is_err());
        assert!(Region::new(0.0, 0.0, f64::INFINITY, 5.0).is_err());
    }

    #[test]
    fn overlap_is_intersection_over_union() {
        let left = Region::new(0.0, 0.0, 20.0, 10.0).unwrap();
        let frame = Region::of_size(30, 10);
        assert_eq!(left.overlap(left.mirrored(frame)), 1.0 / 3.0);
        assert_eq!(left.overlap(Region::new(20.0, 0.0, 5.0, 5.0).unwrap()), 0.0);
    }
}
