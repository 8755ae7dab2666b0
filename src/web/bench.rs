//! The benchmark's pieces, for JavaScript. No shipped build has them.

use wasm_bindgen::prelude::*;

use super::{Pixels, Thrown};

/// Something to time.
#[wasm_bindgen]
pub struct Work(crate::bench::Work);

#[wasm_bindgen]
impl Work {
    /// The work called `name`, on these pixels.
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str, pixels: &Pixels) -> Thrown<Work> {
        Ok(Self(crate::bench::work(name, pixels.picture()?)?))
    }

    /// Does it once, leaving the result in WebAssembly's memory.
    pub fn run(&mut self) {
        std::hint::black_box(self.0());
    }

    /// Does it once, and hands over the result.
    pub fn result(&mut self) -> Vec<f32> {
        self.0()
    }
}
