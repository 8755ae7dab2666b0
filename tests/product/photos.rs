//! Photos as people save them decode to the same pixels as a clean copy.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageEncoder, ImageFormat};
use viewfold::dataset::{decode_photo, read_photo};

use crate::{assert_fails, sample_path};

fn clean() -> DynamicImage {
    image::open(sample_path("motorcycle")).unwrap().thumbnail(90, 90)
}

fn encoded(image: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// The mean difference of a colour channel.
fn gap(bytes: &[u8], expected: &DynamicImage) -> f64 {
    let (picture, expected) = (decode_photo(bytes).unwrap(), expected.to_rgba8());
    assert_eq!((picture.width() as u32, picture.height() as u32), expected.dimensions());
    picture.pixels().as_flattened().iter().zip(expected.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>()
        / expected.len() as f64
}

#[test]
fn every_orientation_comes_upright() {
    for (tag, undo) in [(1, 1), (2, 2), (3, 3), (4, 4), (5, 5), (6, 8), (7, 7), (8, 6)] {
        let mut stored = clean();
        stored.apply_orientation(Orientation::from_exif(undo).unwrap());
        let mut bytes = Vec::new();
        let mut encoder = image::codecs::jpeg::JpegEncoder::new_with_quality(&mut bytes, 98);
        encoder
            .set_exif_metadata(
                [b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0", &[tag, 0, 0, 0, 0, 0, 0, 0][..]].concat(),
            )
            .unwrap();
        stored.write_with_encoder(encoder).unwrap();
        assert!(gap(&bytes, &clean()) < 3.0, "orientation {tag}");
    }
}

#[test]
fn other_formats_and_depths_match() {
    let grey = clean().grayscale();
    assert_eq!(gap(&encoded(&clean().to_rgb16().into(), ImageFormat::Png), &clean()), 0.0);
    assert_eq!(gap(&encoded(&grey, ImageFormat::Png), &grey), 0.0);
    assert_eq!(gap(&encoded(&clean(), ImageFormat::Bmp), &clean()), 0.0);
    assert_eq!(gap(&encoded(&clean(), ImageFormat::WebP), &clean()), 0.0);
    assert!(gap(&encoded(&clean(), ImageFormat::Gif), &clean()) < 8.0);
}

#[test]
fn a_bad_file_gets_its_own_message() {
    assert_fails(decode_photo(b""), &["empty"]);
    assert_fails(decode_photo(b"image,category\n"), &["not a photo"]);
    assert_fails(decode_photo(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic"), &["HEIC", "JPEG"]);
    assert_fails(decode_photo(b"\0\0\0\x20ftypavif\0\0\0\0mif1avif"), &["AVIF", "JPEG"]);
    for format in [ImageFormat::Jpeg, ImageFormat::Png, ImageFormat::WebP, ImageFormat::Gif, ImageFormat::Bmp] {
        let bytes = encoded(&clean(), format);
        assert_fails(decode_photo(&bytes[..bytes.len() * 2 / 3]), &["cut short"]);
    }
    assert_fails(read_photo("no such.jpg"), &["no such.jpg"]);
}

#[test]
fn a_video_after_a_jpeg_is_ignored() {
    let bytes = [encoded(&clean(), ImageFormat::Jpeg), b"\0\0\0\x18ftypmp42\xff\xda\x01\x02".into()].concat();
    assert!(gap(&bytes, &clean()) < 12.0);
}

#[test]
fn a_huge_size_is_refused_from_the_header() {
    let mut bytes = encoded(&clean(), ImageFormat::Bmp);
    bytes[18..26].copy_from_slice(&[20_000u32.to_le_bytes(); 2].concat());
    assert_fails(decode_photo(&bytes), &["20000 by 20000", "250 megapixels"]);
}
