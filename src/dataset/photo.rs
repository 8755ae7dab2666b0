//! Decoding photos as people save them.

use std::io::{BufRead, Cursor, Seek};
use std::path::Path;

use image::codecs::jpeg::JpegEncoder;
use image::metadata::Orientation;
use image::{DynamicImage, ExtendedColorType, ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::disk::about;
use crate::picture::check_size;
use crate::{Depth, Error, Picture, Result};

/// Reads a JPEG, PNG, WebP, GIF or BMP file, whatever its extension, and turns it upright.
pub fn read_photo(path: impl AsRef<Path>) -> Result<Picture<'static>> {
    let path = path.as_ref();
    // The header comes first, so that a huge file that is no photo is never read whole.
    upright_size(path)?;
    let bytes = std::fs::read(path).map_err(|error| about(path, error))?;
    decode_photo(&bytes).map_err(|error| about(path, error))
}

/// As [`read_photo`], from the file's bytes.
pub fn decode_photo(bytes: &[u8]) -> Result<Picture<'static>> {
    let mut decoder = open(Cursor::new(bytes))?;
    if image::guess_format(bytes).is_ok_and(|format| format == ImageFormat::Jpeg) && !jpeg_is_whole(bytes) {
        return Err(Error::Input("the photo is cut short".into()));
    }
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut image = DynamicImage::from_decoder(decoder).map_err(undecodable)?;
    image.apply_orientation(orientation);
    let (width, height) = (image.width() as usize, image.height() as usize);
    Picture::new(image.into_rgba8().into_raw(), width, height)
}

/// The bytes of a JPEG file of `picture`, at a `quality` from 1 to 100.
pub fn encode_jpeg(picture: &Picture<'_>, quality: u8) -> Result<Vec<u8>> {
    let rgb: Vec<u8> = picture.pixels().iter().flat_map(|pixel| &pixel[..3]).copied().collect();
    let mut file = Vec::new();
    JpegEncoder::new_with_quality(&mut file, quality)
        .encode(&rgb, picture.width() as u32, picture.height() as u32, ExtendedColorType::Rgb8)
        .map_err(|error| Error::Input(error.to_string()))?;
    Ok(file)
}

/// Reads a 16-bit grey PNG of millimetres.
pub fn read_depth(path: impl AsRef<Path>) -> Result<Depth> {
    let path = path.as_ref();
    let read = || match DynamicImage::from_decoder(open_file(path)?).map_err(undecodable)? {
        DynamicImage::ImageLuma16(map) => {
            let (width, height) = map.dimensions();
            Depth::new(map.into_raw(), width as usize, height as usize)
        }
        _ => Err(Error::Input("a depth map must be a 16-bit grey PNG of millimetres".into())),
    };
    read().map_err(|error| about(path, error))
}

/// A photo's width and height once it is upright, from its header.
pub(super) fn upright_size(path: &Path) -> Result<(usize, usize)> {
    use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    let mut decoder = open_file(path).map_err(|error| about(path, error))?;
    let (width, height) = (decoder.dimensions().0 as usize, decoder.dimensions().1 as usize);
    let on_its_side = matches!(decoder.orientation(), Ok(Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH));
    Ok(if on_its_side { (height, width) } else { (width, height) })
}

fn open_file(path: &Path) -> Result<impl ImageDecoder + use<>> {
    open(std::io::BufReader::new(std::fs::File::open(path).map_err(|error| Error::Input(error.to_string()))?))
}

/// Reads the header, and refuses a size past the limit before any pixel is decoded.
fn open<'a>(mut source: impl BufRead + Seek + 'a) -> Result<impl ImageDecoder + 'a> {
    let refuse = |cause: &str| Err(Error::Input(cause.into()));
    let start = source.fill_buf().map_err(|error| Error::Input(error.to_string()))?;
    if start.is_empty() {
        return refuse("the file is empty");
    }
    if let Some(b"ftypheic" | b"ftypheix" | b"ftyphevc" | b"ftypmif1" | b"ftypmsf1") = start.get(4..12) {
        return refuse("this is a HEIC photo, which viewfold cannot decode: export it as JPEG or PNG");
    }
    let format = match image::guess_format(start) {
        Ok(
            format @ (ImageFormat::Bmp | ImageFormat::Gif | ImageFormat::Jpeg | ImageFormat::Png | ImageFormat::WebP),
        ) => format,
        Ok(other) => {
            let name = format!("{other:?}").to_uppercase();
            return refuse(&format!(
                "this is in {name} format, which viewfold cannot decode: export it as JPEG or PNG"
            ));
        }
        Err(_) => return refuse("this is not a photo: viewfold reads JPEG, PNG, WebP, GIF and BMP"),
    };
    let mut reader = ImageReader::with_format(source, format);
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(8 * crate::MAX_PIXELS);
    reader.limits(limits);
    let decoder = reader.into_decoder().map_err(undecodable)?;
    check_size(decoder.dimensions().0 as usize, decoder.dimensions().1 as usize)?;
    Ok(decoder)
}

fn undecodable(error: ImageError) -> Error {
    Error::Input(format!("the photo is damaged or cut short ({})", error.to_string().trim()))
}

/// Whether an end marker follows the start of the first scan. The decoder would fill what is
/// missing with grey, and the answer would be for another picture.
fn jpeg_is_whole(bytes: &[u8]) -> bool {
    let mut rest = &bytes[2..];
    loop {
        rest = match rest {
            [0xff, 0xda, scans @ ..] => return scans.windows(2).rev().any(|pair| pair == [0xff, 0xd9]),
            // Segments are skipped whole, since a thumbnail in one has markers of its own.
            [0xff, 0xc0..=0xfe, high, low, ..] => {
                rest.get(2 + usize::from(u16::from_be_bytes([*high, *low]))..).unwrap_or(&[])
            }
            [_, later @ ..] => later,
            [] => return false,
        }
    }
}
