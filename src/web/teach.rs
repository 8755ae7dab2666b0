//! Teaching, for JavaScript.

use serde::{Deserialize, Serialize};
use serde_bytes::{ByteBuf, Bytes};
use wasm_bindgen::prelude::*;

use super::{Options, Pixels, Recogniser, Thrown, from_js};
use crate::render::Mesh;
use crate::teach::{self, TaughtObject};
use crate::{Azimuth, Depth, Hints};

/// As `to_js`, but bytes become a `Uint8Array`.
fn with_bytes(value: &impl Serialize) -> Thrown<JsValue> {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::new().serialize_missing_as_null(true))?)
}

/// A taught object's bytes, and what a list shows of it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Card<'a> {
    name: &'a str,
    has_azimuth: bool,
    covered: Vec<Azimuth>,
    portrait: &'a Bytes,
    bytes: ByteBuf,
}

fn card(object: &TaughtObject) -> Card<'_> {
    Card {
        name: object.name(),
        has_azimuth: object.has_azimuth(),
        covered: object.covered(),
        portrait: Bytes::new(object.portrait()),
        bytes: object.to_bytes().into(),
    }
}

/// The views of one turn.
#[wasm_bindgen]
#[derive(Default)]
pub struct Lesson(teach::Lesson);

#[wasm_bindgen]
impl Lesson {
    /// One with no views.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Lesson {
        Self::default()
    }

    /// Adds the next view, of the object in a box if one is given.
    pub fn show(&mut self, pixels: &Pixels, region: JsValue) -> Thrown<()> {
        Ok(self.0.show(&pixels.picture()?, from_js(region)?)?)
    }

    /// Replaces the views with renders of the mesh among `files`, each `{ name, bytes }`. Returns their azimuths.
    pub fn render(&mut self, files: JsValue, elevation: Option<f64>) -> Thrown<JsValue> {
        #[derive(Deserialize)]
        struct File {
            name: String,
            bytes: ByteBuf,
        }
        let files: Vec<File> = from_js(files)?;
        let leaf = |path: &str| path.rsplit(['/', '\\']).next().unwrap_or(path).to_lowercase();
        let beside = |name: &str| Some(files.iter().find(|file| leaf(&file.name) == leaf(name))?.bytes.to_vec());
        let mesh = files.iter().find_map(|file| match leaf(&file.name).rsplit('.').next() {
            Some("obj") => Some(Mesh::from_obj(&file.bytes, beside)),
            Some("gltf" | "glb") => Some(Mesh::from_gltf(&file.bytes, beside)),
            _ => None,
        });
        let mesh = mesh.ok_or_else(|| JsError::new("a mesh must be an .obj, .gltf or .glb file"))??;
        let (lesson, marks) = teach::Lesson::of_mesh(&mesh, elevation)?;
        self.0 = lesson;
        with_bytes(&marks.azimuths)
    }

    /// `{ data, width, height }` of one view, or null past the last.
    pub fn picture(&self, index: usize) -> Thrown<JsValue> {
        #[derive(Serialize)]
        struct Drawing<'a> {
            data: &'a Bytes,
            width: usize,
            height: usize,
        }
        with_bytes(&self.0.pictures().nth(index).map(|picture| Drawing {
            data: Bytes::new(picture.pixels().as_flattened()),
            width: picture.width(),
            height: picture.height(),
        }))
    }
}

#[wasm_bindgen]
impl Recogniser {
    /// The card of the object that a lesson shows, and the course of its turn. The model is not changed.
    pub fn learn(&self, name: &str, lesson: &Lesson, marks: JsValue) -> Thrown<JsValue> {
        let (object, course) = self.model.learn(name, &lesson.0, &from_js(marks)?)?;
        with_bytes(&(card(&object), course))
    }

    /// The card of the object in one photo. The model is not changed.
    pub fn glance(&self, name: &str, pixels: &Pixels, region: JsValue) -> Thrown<JsValue> {
        with_bytes(&card(&self.model.glance(name, &pixels.picture()?, from_js(region)?)?))
    }

    /// Adds the object in one photo. `options` may have a `box` and a `depth`.
    pub fn add(&mut self, name: &str, pixels: &Pixels, options: JsValue) -> Thrown<()> {
        let Options { region, depth, .. } = from_js(options)?;
        let depth = depth.map(|map| Depth::new(map.data, map.width, map.height)).transpose()?;
        Ok(self.model.add(name, &pixels.picture()?, Hints { region, category: None, depth: depth.as_ref() })?)
    }

    /// Adds the object that has these bytes on its card.
    pub fn attach(&mut self, object: &[u8]) -> Thrown<()> {
        Ok(self.model.attach(TaughtObject::from_bytes(object)?)?)
    }

    /// The card of each taught object.
    pub fn taught(&self) -> Thrown<JsValue> {
        with_bytes(&self.model.taught().iter().map(card).collect::<Vec<_>>())
    }
}

/// The card of the object that has these bytes, under another name.
#[wasm_bindgen]
pub fn renamed(object: &[u8], name: &str) -> Thrown<JsValue> {
    let mut object = TaughtObject::from_bytes(object)?;
    object.rename(name)?;
    with_bytes(&card(&object))
}
