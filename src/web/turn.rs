//! The turn between two photos, and since the first frame of a video.

use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::{Pixels, Recogniser, Thrown, from_js, to_js};
use crate::Region;
use crate::turn::{self, Chain, Method};

#[derive(Default, Deserialize)]
struct Options {
    method: Option<Method>,
    boxes: Option<[Option<Region>; 2]>,
    category: Option<String>,
    drawing: Option<bool>,
}

#[wasm_bindgen]
impl Recogniser {
    /// A Turn. `options` may have a `method`, two `boxes`, a `category` and `drawing`.
    pub fn turn(&self, first: &Pixels, second: &Pixels, options: JsValue) -> Thrown<JsValue> {
        let Options { method, boxes, category, drawing } = from_js::<Option<Options>>(options)?.unwrap_or_default();
        let options = turn::Options {
            method: method.unwrap_or_default(),
            regions: boxes.unwrap_or_default(),
            model: Some(&self.model),
            category: category.as_deref(),
            drawing: drawing.unwrap_or_default(),
        };
        to_js(&turn::between(&first.picture()?, &second.picture()?, options)?)
    }
}

/// Follows one object's turn through a video.
#[wasm_bindgen]
#[derive(Default)]
pub struct TurnChain(Chain<'static>);

#[wasm_bindgen]
impl TurnChain {
    /// A chain that starts at the first frame that it is given.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// How far the object has turned by this frame. `region` is its box, if that is known.
    pub fn push(&mut self, pixels: &Pixels, region: JsValue) -> Thrown<JsValue> {
        to_js(&self.0.push(&pixels.picture()?, from_js(region)?)?)
    }
}
