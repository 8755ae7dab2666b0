use std::cell::RefCell;
use std::ops::Range;

use fast_image_resize::images::{CroppedImageMut, Image, ImageRef};
use fast_image_resize::{FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};

use super::{Picture, Region};

thread_local! {
    /// Keeps its intermediate buffer from one call to the next.
    static RESIZER: RefCell<Resizer> = RefCell::new(Resizer::new());
}

/// Along one axis: the output pixels that lie wholly inside the picture, and the span they cover.
struct Inside {
    pixels: Range<usize>,
    start: f64,
    length: f64,
}

impl Inside {
    fn new(start: f64, length: f64, available: usize, count: usize) -> Self {
        const SLACK: f64 = 1e-6;
        let (step, available) = (length / count as f64, available as f64);
        let first = ((-start / step - SLACK).ceil() as usize).min(count - 1);
        let end = (((available - start) / step + SLACK) as usize).clamp(first + 1, count);
        let from = (start + first as f64 * step).clamp(0.0, available - 2.0 * SLACK);
        let to = (start + end as f64 * step).min(available - SLACK / 2.0).max(from + SLACK);
        Self { pixels: first..end, start: from, length: to - from }
    }
}

impl Picture<'_> {
    /// `region` stretched to `width` by `height` pixels, with a triangle filter as wide as the
    /// shrinking needs. Where the region leaves the picture, the edge pixels repeat.
    pub fn resample(&self, region: Region, width: usize, height: usize) -> Picture<'static> {
        let (width, height) = (width.max(1), height.max(1));
        let across = Inside::new(region.x(), region.width(), self.width, width);
        let down = Inside::new(region.y(), region.height(), self.height, height);
        let options = ResizeOptions::new()
            .resize_alg(ResizeAlg::Convolution(FilterType::Bilinear))
            .use_alpha(false)
            .crop(across.start, down.start, across.length, down.length);

        let source = ImageRef::new(self.width as u32, self.height as u32, &self.bytes, PixelType::U8x4)
            .expect("a picture's buffer has its size");
        let mut output = Image::new(width as u32, height as u32, PixelType::U8x4);
        let (columns, rows) = (across.pixels, down.pixels);
        let [left, top, inner_width, inner_height] =
            [columns.start, rows.start, columns.len(), rows.len()].map(|value| value as u32);
        let mut inner = CroppedImageMut::new(&mut output, left, top, inner_width, inner_height)
            .expect("the inner pixels are among the output's");
        RESIZER
            .with_borrow_mut(|resizer| resizer.resize(&source, &mut inner, &options))
            .expect("the crop is inside the picture");

        let mut patch = Picture { bytes: output.into_vec().into(), width, height };
        repeat_edges(patch.pixels_mut(), width, columns, rows);
        patch
    }

    /// The whole picture at `width` by `height` pixels.
    pub fn resized(&self, width: usize, height: usize) -> Picture<'static> {
        self.resample(self.frame(), width, height)
    }
}

fn repeat_edges(pixels: &mut [[u8; 4]], width: usize, columns: Range<usize>, rows: Range<usize>) {
    for row in pixels[rows.start * width..rows.end * width].chunks_exact_mut(width) {
        let (first, last) = (row[columns.start], row[columns.end - 1]);
        row[..columns.start].fill(first);
        row[columns.end..].fill(last);
    }
    for y in (0..rows.start).chain(rows.end..pixels.len() / width) {
        let nearest = y.clamp(rows.start, rows.end - 1) * width;
        pixels.copy_within(nearest..nearest + width, y * width);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edges_repeat_outside_the_picture() {
        let picture = Picture::from_fn(2, 2, |x, y| [x as u8 * 200, y as u8 * 100, 0]);
        let patch = picture.resample(picture.frame().grown(1.0), 6, 6);
        assert_eq!(patch, Picture::from_fn(6, 6, |x, y| [(x / 3) as u8 * 200, (y / 3) as u8 * 100, 0]));
    }

    #[test]
    fn any_region_of_a_plain_picture_is_plain() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..500 {
            let picture = Picture::from_fn(random.usize(1..40), random.usize(1..40), |_, _| [10, 90, 250]);
            let mut size = || 10f64.powf(random.f64() * 12.0 - 9.0);
            let (width, height) = (size(), size());
            let region = Region::new(random.f64() * 90.0 - 40.0, random.f64() * 90.0 - 40.0, width, height);
            let patch = picture.resample(region.unwrap(), random.usize(1..30), random.usize(1..30));
            assert!(patch.pixels().iter().all(|pixel| *pixel == [10, 90, 250, 255]));
        }
    }
}
