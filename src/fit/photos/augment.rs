//! Changes to a training picture that leave its labels true.

use fastrand::Rng;

use super::synthetic::between;
use crate::Picture;
use crate::dataset::{decode_photo, encode_jpeg};
use crate::fit::descent::normal;

/// As another camera might have taken it: other colours and exposure, fewer pixels, more compression.
pub(super) fn vary(mut picture: Picture<'static>, random: &mut Rng) -> Picture<'static> {
    let (width, height) = (picture.width(), picture.height());
    if random.f32() < 0.25 {
        let scale = between(0.15, 0.7, random);
        picture = picture.resized((width as f64 * scale) as usize, (height as f64 * scale) as usize);
        if random.bool() {
            picture = encode_jpeg(&picture, random.u8(30..80)).and_then(|file| decode_photo(&file)).unwrap_or(picture);
        }
        picture = picture.resized(width, height);
    }
    if random.f32() < 0.6 {
        let (gamma, gain) = ((normal(random) * 0.25).exp(), normal(random) * 0.1);
        let curves = [(); 3].map(|()| {
            let gain = 255.0 * (gain + normal(random) * 0.04).exp();
            std::array::from_fn::<u8, 256, _>(|level| ((level as f64 / 255.0).powf(gamma) * gain) as u8)
        });
        let order = if random.f32() < 0.1 { [1, 1, 1] } else { [0, 1, 2] };
        for pixel in picture.pixels_mut() {
            let level = |channel: usize| curves[channel][usize::from(pixel[order[channel]])];
            *pixel = [level(0), level(1), level(2), 255];
        }
    }
    picture
}
