//! Tracking, for JavaScript.

use wasm_bindgen::prelude::*;

use super::{Options, Pixels, Recogniser, Thrown, from_js, to_js};
use crate::track;

/// Follows one object from frame to frame.
#[wasm_bindgen]
pub struct Tracker(track::Tracker);

#[wasm_bindgen]
impl Tracker {
    /// `options` may have a `box` in the first frame, and a `category`.
    #[wasm_bindgen(constructor)]
    pub fn new(options: JsValue) -> Thrown<Tracker> {
        let Options { region, category, .. } = from_js(options)?;
        Ok(Self(track::Tracker::new(region, category.as_deref())))
    }

    /// A Prediction for the frame at `time_ms`.
    pub fn track(&mut self, recogniser: &Recogniser, pixels: &Pixels, time_ms: f64) -> Thrown<JsValue> {
        to_js(&self.0.track(&recogniser.model, &pixels.picture()?, time_ms)?)
    }
}
