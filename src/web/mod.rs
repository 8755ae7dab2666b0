//! The surface that JavaScript sees. It converts values, and does nothing else.

#[cfg(feature = "bench")]
mod bench;
mod manifold;
#[cfg(feature = "tools")]
mod teach;
mod track;
#[cfg(feature = "tools")]
mod turn;

use js_sys::Uint8Array;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::ImageData;

use crate::features::hog::DIRECTIONS;
use crate::{Depth, Error, Hints, MAX_PIXELS, Model, Picture, Region};

type Thrown<T> = Result<T, JsError>;

#[wasm_bindgen]
extern "C" {
    /// `{ data, width, height }`, as in an `ImageData`.
    #[wasm_bindgen(extends = ImageData, typescript_type = "{ data: Uint8Array | Uint8ClampedArray, width: number, height: number }")]
    pub type Pixels;

    #[wasm_bindgen(method, getter, js_name = data)]
    fn bytes(this: &Pixels) -> Uint8Array;
}

impl Pixels {
    fn picture(&self) -> crate::Result<Picture<'static>> {
        Picture::new(self.bytes().to_vec(), self.width() as usize, self.height() as usize)
    }
}

fn from_js<T: DeserializeOwned>(value: JsValue) -> crate::Result<T> {
    serde_wasm_bindgen::from_value(value)
        .map_err(|error| Error::Input(error.to_string().trim_start_matches("Error: ").into()))
}

fn to_js(value: &impl Serialize) -> Thrown<JsValue> {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

#[derive(Default, Deserialize)]
struct Options {
    #[serde(rename = "box")]
    region: Option<Region>,
    category: Option<String>,
    depth: Option<DepthMap>,
}

#[derive(Deserialize)]
struct DepthMap {
    data: Vec<u16>,
    width: usize,
    height: usize,
}

/// A loaded model.
#[wasm_bindgen]
pub struct Recogniser {
    model: Model,
}

#[wasm_bindgen]
impl Recogniser {
    /// Reads a `.vfm` file's bytes or, without them, the embedded model.
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: Option<Vec<u8>>) -> Thrown<Recogniser> {
        let model = match bytes {
            Some(bytes) => Model::from_bytes(&bytes)?,
            #[cfg(feature = "default-model")]
            None => Model::default_model(),
            #[cfg(all(feature = "lite-model", not(feature = "default-model")))]
            None => Model::lite(),
            #[cfg(not(any(feature = "lite-model", feature = "default-model")))]
            None => return Err(JsError::new("this build embeds no model")),
        };
        Ok(Self { model })
    }

    /// The names of the categories that it knows.
    pub fn categories(&self) -> Vec<String> {
        self.model.categories().into_iter().map(Into::into).collect()
    }

    /// The model as a `.vfm` file.
    pub fn bytes(&self) -> Vec<u8> {
        self.model.to_bytes()
    }

    /// A Prediction. `options` may have a `box`, a `category` and a `depth`.
    pub fn predict(&self, pixels: &Pixels, options: JsValue) -> Thrown<JsValue> {
        let Options { region, category, depth } = from_js::<Option<Options>>(options)?.unwrap_or_default();
        let depth = depth.map(|map| Depth::new(map.data, map.width, map.height)).transpose()?;
        let hints = Hints { region, category: category.as_deref(), depth: depth.as_ref() };
        to_js(&self.model.predict(&pixels.picture()?, hints)?)
    }

    /// The nine unsigned orientations of each HOG cell of the object in a box, for drawing.
    pub fn hog(&self, pixels: &Pixels, region: JsValue) -> Thrown<JsValue> {
        #[derive(Serialize)]
        struct Drawing {
            #[serde(rename = "box")]
            area: Region,
            columns: usize,
            rows: usize,
            strengths: Vec<f32>,
        }
        let (map, area) = self.model.hog(&pixels.picture()?, from_js(region)?)?;
        let strengths = map.cells().flat_map(|cell| &cell[DIRECTIONS..][..9]).copied().collect();
        to_js(&Drawing { area, columns: map.columns(), rows: map.rows(), strengths })
    }
}

/// `{ pixels }`: the most that a photo may have.
#[wasm_bindgen]
pub fn limits() -> Thrown<JsValue> {
    #[derive(Serialize)]
    struct Limits {
        pixels: f64,
    }
    to_js(&Limits { pixels: MAX_PIXELS as f64 })
}
