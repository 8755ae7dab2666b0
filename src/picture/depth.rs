use std::collections::VecDeque;

use super::{Picture, Region, check_size};
use crate::{Error, Result};

/// Distances from the camera in millimetres, row by row, with 0 where there is no reading.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Depth {
    millimetres: Vec<u16>,
    width: usize,
    height: usize,
}

impl Depth {
    /// Takes one value a pixel.
    pub fn new(millimetres: Vec<u16>, width: usize, height: usize) -> Result<Self> {
        check_size(width, height)?;
        if millimetres.len() != width * height {
            let found = millimetres.len();
            return Err(Error::Input(format!("a depth map of {width} by {height} pixels has {found} values")));
        }
        Ok(Self { millimetres, width, height })
    }

    /// The relief of what lies in `region` of a photo that fills `frame`, as a picture whose
    /// gradients are the depth's, and where `region` lies in that picture. It reaches `margin` of the
    /// region's size beyond it. Fails if the map is not of the photo's shape, or has no reading there.
    pub(crate) fn relief(&self, frame: Region, region: Region, margin: f64) -> Result<(Picture<'static>, Region)> {
        /// A larger crop is sampled down to about this many pixels a side.
        const SIDE: usize = 400;
        let whole = Region::of_size(self.width, self.height);
        if (whole.width() / whole.height() * frame.height() / frame.width()).ln().abs() > 0.03 {
            let Self { width, height, .. } = self;
            return Err(Error::Input(format!(
                "the depth map, {width} by {height} pixels, is not of the photo's shape"
            )));
        }
        let region = region.carried(frame, whole);
        let [left, top, right, bottom] = region.grown(margin).edges();
        let span = |from: f64, to: f64, limit: usize| {
            let first = (from as usize).min(limit - 1);
            let length = (to.ceil() as usize).clamp(first + 1, limit) - first;
            (first, length.div_ceil(SIDE), length / length.div_ceil(SIDE))
        };
        let ((left, across, width), (top, down, height)) =
            (span(left, right, self.width), span(top, bottom, self.height));
        let sample = |at: usize| self.millimetres[(top + at / width * down) * self.width + left + at % width * across];
        let mut depths: Vec<u16> = (0..width * height).map(sample).collect();
        let [near, far] =
            spread(&depths).ok_or_else(|| Error::Input("the depth map has no reading in the box".into()))?;
        fill_holes(&mut depths, width);

        // The three channels are ramps laid end to end. HOG follows whichever is steepest, so it sees 765 levels.
        let levels_a_millimetre = 640.0 / f32::from((far - near).max(20));
        let picture = Picture::from_fn(width, height, |x, y| {
            let level = 62.0 + (f32::from(depths[y * width + x]) - f32::from(near)) * levels_a_millimetre;
            [0.0, 255.0, 510.0].map(|start| (level - start) as u8)
        });
        let covered = [left, top, left + width * across, top + height * down].map(|edge| edge as f64);
        let inner = region.carried(Region::from_edges(covered).unwrap_or(whole), picture.frame());
        Ok((picture, inner))
    }
}

/// The 5th and 95th percentiles of the readings, if there are any. They ignore stray readings.
fn spread(depths: &[u16]) -> Option<[u16; 2]> {
    let mut counts = vec![0u32; usize::from(*depths.iter().max()?) + 1];
    depths.iter().for_each(|depth| counts[usize::from(*depth)] += 1);
    let readings = depths.len() as u32 - counts[0];
    let percentile = |rank: u32| {
        let mut seen = 0;
        (1..counts.len()).find(|depth| {
            seen += counts[*depth];
            seen > rank
        })
    };
    Some([percentile(readings / 20)? as u16, percentile(readings * 19 / 20)? as u16])
}

/// Gives each hole the nearest reading, so that its rim is no edge.
fn fill_holes(depths: &mut [u16], width: usize) {
    let mut known: VecDeque<usize> = (0..depths.len()).filter(|at| depths[*at] != 0).collect();
    while let Some(at) = known.pop_front() {
        let beside = [(at % width > 0).then(|| at - 1), (at % width + 1 < width).then_some(at + 1)];
        for next in beside.into_iter().chain([at.checked_sub(width), Some(at + width)]).flatten() {
            if depths.get(next) == Some(&0) {
                depths[next] = depths[at];
                known.push_back(next);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn relief(depth: impl Fn(usize, usize) -> u16) -> Result<Picture<'static>> {
        let frame = Region::of_size(80, 60);
        let map = Depth::new((0..40 * 30).map(|at| depth(at % 40, at / 40)).collect(), 40, 30)?;
        Ok(map.relief(frame, frame, 0.1)?.0)
    }

    #[test]
    fn holes_and_distance_leave_no_mark() {
        let step = |x: usize| if x < 20 { 700 } else { 900 };
        let whole = relief(|x, _| step(x)).unwrap();
        assert_ne!(whole.pixels()[0], whole.pixels()[39]);
        assert_eq!(relief(|x, _| step(x) + 3000).unwrap(), whole);
        assert_eq!(relief(|x, y| if x % 20 / 5 == 1 && y > 9 { 0 } else { step(x) }).unwrap(), whole);
    }

    #[test]
    fn a_map_of_holes_or_of_another_shape_is_refused() {
        assert!(relief(|_, _| 0).unwrap_err().to_string().contains("no reading"));
        let frame = Region::of_size(20, 10);
        let square = Depth::new(vec![1; 100], 10, 10).unwrap();
        assert!(square.relief(frame, frame, 0.0).unwrap_err().to_string().contains("shape"));
    }
}
