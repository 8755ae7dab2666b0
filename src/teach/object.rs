//! A taught object on its own: its name, its pictures, and its bytes.

use image::codecs::jpeg::JpegEncoder;
use image::{ExtendedColorType, ImageReader, Limits};

use crate::error::require;
use crate::model::taught::{Snapshot, TaughtObject};
use crate::{Azimuth, Error, Picture, Region, Result};

/// The most characters in a name.
const LONGEST_NAME: usize = 80;

/// How the bytes of a lone object start. The CRC-32 of the rest follows, and then the object in CBOR.
const SIGNATURE: &[u8] = b"viewfold object 1";

/// `name` without the space round it. Fails if that is empty, long or more than a line of text.
pub(super) fn checked_name(name: &str) -> Result<&str> {
    let name = name.trim();
    if name.is_empty() || name.chars().count() > LONGEST_NAME || name.contains(char::is_control) {
        return Err(Error::Input(format!("an object's name needs 1 to {LONGEST_NAME} characters, on one line")));
    }
    Ok(name)
}

impl Snapshot {
    /// Of the object in `bounds`, and a tenth more on each side, in `side` pixels the longer way.
    pub(super) fn of(picture: &Picture<'_>, bounds: Region, azimuth: Azimuth, side: f64) -> Self {
        let scale = side / bounds.width().max(bounds.height());
        let small =
            picture.resample(bounds.grown(0.1), (bounds.width() * scale) as usize, (bounds.height() * scale) as usize);
        let colours: Vec<u8> = small.pixels().iter().flat_map(|pixel| &pixel[..3]).copied().collect();
        let mut jpeg = Vec::new();
        JpegEncoder::new_with_quality(&mut jpeg, 80)
            .encode(&colours, small.width() as u32, small.height() as u32, ExtendedColorType::Rgb8)
            .expect("a small picture encodes into memory");
        Self { azimuth, jpeg }
    }

    fn picture(&self) -> Option<Picture<'static>> {
        let mut reader = ImageReader::with_format(std::io::Cursor::new(&self.jpeg), image::ImageFormat::Jpeg);
        let mut limits = Limits::default();
        (limits.max_image_width, limits.max_image_height) = (Some(512), Some(512));
        reader.limits(limits);
        let image = reader.decode().ok()?.into_rgba8();
        let (width, height) = (image.width() as usize, image.height() as usize);
        Picture::new(image.into_raw(), width, height).ok()
    }
}

impl TaughtObject {
    /// False for an object that looks the same from every side, or was added without angles.
    pub fn has_azimuth(&self) -> bool {
        self.has_azimuth
    }

    /// The azimuths of the views that it was learned from.
    pub fn shown(&self) -> &[Azimuth] {
        &self.shown
    }

    /// Small pictures of it from up to 36 sides: its box, grown by a tenth on each side.
    pub fn pictures(&self) -> Vec<(Azimuth, Picture<'static>)> {
        self.snapshots.iter().filter_map(|snapshot| Some((snapshot.azimuth, snapshot.picture()?))).collect()
    }

    /// The directions, in steps of 5 degrees, that it was seen from or near. None without an azimuth.
    pub fn covered(&self) -> Vec<Azimuth> {
        self.poses.iter().filter(|_| self.has_azimuth).map(|pose| pose.azimuth).collect()
    }

    /// The JPEG among its [pictures](Self::pictures) that is nearest a three-quarter view.
    pub fn portrait(&self) -> &[u8] {
        let off = |snapshot: &&Snapshot| snapshot.azimuth.distance(Azimuth::nth(1, 8)) as u32;
        self.snapshots.iter().min_by_key(off).map_or(&[], |snapshot| &snapshot.jpeg)
    }

    /// Gives it another name. Fails on one that is empty, over 80 characters or several lines.
    pub fn rename(&mut self, name: &str) -> Result<()> {
        self.category = checked_name(name)?.into();
        Ok(())
    }

    /// The object without a model, as a browser stores it.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut body = Vec::new();
        ciborium::into_writer(self, &mut body).expect("writing to memory cannot fail");
        [SIGNATURE, &crc32fast::hash(&body).to_le_bytes(), &body].concat()
    }

    /// Reads what [`Self::to_bytes`] wrote. Fails on anything else.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        const DAMAGED: &str = "the saved object is damaged, or from a newer release";
        let (checksum, body) =
            bytes.strip_prefix(SIGNATURE).and_then(<[u8]>::split_first_chunk).unwrap_or((&[1; 4], &[]));
        require(crc32fast::hash(body).to_le_bytes() == *checksum, DAMAGED)?;
        let object: Self = ciborium::from_reader(body).map_err(|_| Error::Model(DAMAGED.into()))?;
        object.check()?;
        Ok(object)
    }
}
