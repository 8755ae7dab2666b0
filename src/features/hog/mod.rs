//! The 31-channel histogram of oriented gradients of Felzenszwalb, Girshick, McAllester and Ramanan.

mod gradient;
mod normalise;
#[cfg(test)]
mod reference;
mod vote;

use fearless_simd::{Level, dispatch};

use super::FeatureMap;
use crate::Picture;

/// The side of a cell in pixels.
pub(crate) const CELL: usize = 8;
/// Directions round the full circle, 20 degrees apart, clockwise from the right.
pub(crate) const DIRECTIONS: usize = 18;
/// The directions, then nine orientations that ignore the gradient's sign, then four energies.
pub(crate) const CHANNELS: usize = 31;

/// The HOG of a whole picture in cells of 8 pixels, with the same layout and values as dlib's.
///
/// The outermost cells only normalise their neighbours, so a picture of 112 pixels a side gives
/// 12 by 12 cells. Each has 18 signed directions, 9 unsigned ones and 4 gradient energies.
pub fn hog(picture: &Picture<'_>) -> FeatureMap {
    hog_on(Level::new(), picture)
}

fn hog_on(level: Level, picture: &Picture<'_>) -> FeatureMap {
    let [rows, columns] = [picture.height(), picture.width()].map(|pixels| (pixels + CELL / 2) / CELL);
    if rows < 3 || columns < 3 {
        return FeatureMap::zeros(0, 0, CHANNELS);
    }
    let histograms = dispatch!(level, simd => vote::histograms(simd, picture, rows, columns));
    dispatch!(level, simd => normalise::normalise(simd, &histograms, rows, columns))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::levels;

    #[test]
    fn every_instruction_set_agrees_with_the_reference() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..30 {
            let (width, height, range) = (random.usize(20..150), random.usize(20..60), random.u8(1..));
            let picture = Picture::from_fn(width, height, |_, _| [(); 3].map(|()| random.u8(..=range)));
            let expected = reference::hog(&picture);
            for level in levels() {
                let found: Vec<f32> = hog_on(level, &picture).cells().flatten().copied().collect();
                assert_eq!(found.len(), expected.len());
                let worst = found.iter().zip(&expected).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
                assert!(worst < 1e-4, "{worst} at {width} by {height} on {level:?}");
            }
        }
    }

    #[test]
    fn a_picture_under_three_cells_has_none() {
        assert_eq!(hog(&Picture::from_fn(19, 100, |_, _| [0; 3])).cells().count(), 0);
    }
}
