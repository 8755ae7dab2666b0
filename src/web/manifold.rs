//! Detection and explanations, for JavaScript.

use wasm_bindgen::prelude::*;

use super::{Options, Pixels, Recogniser, Thrown, from_js, to_js};
use crate::Depth;

#[wasm_bindgen]
impl Recogniser {
    /// An array of Predictions, surest first. `options` may have a `depth`.
    pub fn detect(&self, pixels: &Pixels, threshold: Option<f64>, options: JsValue) -> Thrown<JsValue> {
        let depth = from_js::<Option<Options>>(options)?.unwrap_or_default().depth;
        let depth = depth.map(|map| Depth::new(map.data, map.width, map.height)).transpose()?;
        to_js(&self.model.detect(&pixels.picture()?, threshold, depth.as_ref())?)
    }
}

#[cfg(feature = "tools")]
#[wasm_bindgen]
impl Recogniser {
    /// An Explanation. `options` may have a `box` and a `category`.
    pub fn explain(&self, pixels: &Pixels, options: JsValue) -> Thrown<JsValue> {
        let Options { region, category, .. } = from_js::<Option<Options>>(options)?.unwrap_or_default();
        let hints = crate::Hints { region, category: category.as_deref(), depth: None };
        to_js(&self.model.explain(&pixels.picture()?, hints)?)
    }
}
