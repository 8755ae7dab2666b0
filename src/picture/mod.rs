//! Pixels, boxes, cropping and resampling.

mod depth;
mod region;
mod resample;

use std::borrow::Cow;

pub use depth::Depth;
pub use region::Region;

use crate::{Error, Result};

/// The most pixels that a picture may have. A 200-megapixel phone photo fits.
pub const MAX_PIXELS: u64 = 250_000_000;

/// Opaque RGBA pixels, row by row from the top left. Whatever was transparent is laid on white.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture<'a> {
    bytes: Cow<'a, [u8]>,
    width: usize,
    height: usize,
}

/// Refuses a size that is empty or past [`MAX_PIXELS`].
pub(crate) fn check_size(width: usize, height: usize) -> Result<()> {
    match (width as u64).saturating_mul(height as u64) {
        0 => Err(Error::Input(format!("the picture is empty: it is {width} by {height} pixels"))),
        1..=MAX_PIXELS => Ok(()),
        _ => Err(Error::Input(format!(
            "the picture is {width} by {height} pixels, past the limit of {} megapixels",
            MAX_PIXELS / 1_000_000
        ))),
    }
}

impl<'a> Picture<'a> {
    /// Takes or borrows four bytes a pixel. Borrowed pixels are copied only if some are transparent.
    pub fn new(rgba: impl Into<Cow<'a, [u8]>>, width: usize, height: usize) -> Result<Self> {
        check_size(width, height)?;
        let mut bytes = rgba.into();
        if bytes.len() != width * height * 4 {
            return Err(Error::Input(format!(
                "{width} by {height} RGBA pixels need {} bytes, but the buffer's length is {}",
                width * height * 4,
                bytes.len()
            )));
        }
        let pixels = bytes.as_chunks::<4>().0.iter();
        if pixels.fold(u32::MAX, |all, pixel| all & u32::from_le_bytes(*pixel)) >> 24 != 255 {
            bytes.to_mut().as_chunks_mut().0.iter_mut().for_each(lay_on_white);
        }
        Ok(Self { bytes, width, height })
    }

    /// Paints each pixel with `colour(x, y)`. A side of 0 counts as 1.
    pub fn from_fn(width: usize, height: usize, mut colour: impl FnMut(usize, usize) -> [u8; 3]) -> Self {
        let (width, height) = (width.max(1), height.max(1));
        let mut bytes = Vec::with_capacity(width * height * 4);
        for y in 0..height {
            bytes.extend((0..width).flat_map(|x| {
                let [red, green, blue] = colour(x, y);
                [red, green, blue, 255]
            }));
        }
        Self { bytes: bytes.into(), width, height }
    }

    /// The width in pixels.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The box round the whole picture.
    pub fn frame(&self) -> Region {
        Region::of_size(self.width, self.height)
    }

    /// The pixels, row by row.
    pub fn pixels(&self) -> &[[u8; 4]] {
        self.bytes.as_chunks().0
    }

    /// The pixels, to paint on. They must stay opaque.
    pub(crate) fn pixels_mut(&mut self) -> &mut [[u8; 4]] {
        self.bytes.to_mut().as_chunks_mut().0
    }

    /// With left and right swapped.
    #[must_use]
    pub fn mirrored(mut self) -> Self {
        let width = self.width;
        self.pixels_mut().chunks_exact_mut(width).for_each(<[_]>::reverse);
        self
    }

    /// The part of `region` inside the picture. Fails if there is none, or if it is in shares of
    /// the picture and not in pixels.
    pub fn clip(&self, region: Region) -> Result<Region> {
        region.check_in_pixels(self.frame())?;
        region.intersection(self.frame()).ok_or_else(|| {
            Error::Input(format!("the box is outside the picture, which is {} by {} pixels", self.width, self.height))
        })
    }
}

fn lay_on_white(pixel: &mut [u8; 4]) {
    let alpha = u32::from(pixel[3]);
    *pixel = pixel.map(|value| 255 - ((u32::from(255 - value) * alpha + 127) / 255) as u8);
    pixel[3] = 255;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn transparency_is_laid_on_white() {
        let picture = Picture::new(vec![9, 200, 0, 0, 0, 0, 255, 128, 1, 2, 3, 255], 3, 1).unwrap();
        assert_eq!(picture.pixels(), [[255; 4], [127, 127, 255, 255], [1, 2, 3, 255]]);
    }

    #[test]
    fn a_wrong_size_is_named() {
        let message = |bytes: &[u8], width, height| Picture::new(bytes, width, height).unwrap_err().to_string();
        assert!(message(&[0; 15], 2, 2).contains("need 16 bytes"));
        assert!(message(&[], 0, 2).contains("empty"));
        assert!(message(&[], usize::MAX, 2).contains("250 megapixels"));
    }
}
