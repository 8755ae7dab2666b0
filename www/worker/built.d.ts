// Modules that pkg-scripts/lib/generated.mjs supplies while bundling.

/** wasm-bindgen's glue for src/web, with the types that its `JsValue`s really have. */
declare module "built:bindings" {
  type Box = import("../shared/prediction.js").Box;
  type Hints = import("../shared/prediction.js").Hints;
  type Hog = import("../shared/prediction.js").Hog;
  type Pixels = import("../shared/prediction.js").Pixels;
  type Prediction = import("../shared/prediction.js").Prediction;

  export function initSync(options: { module: WebAssembly.Module }): unknown;
  export function limits(): { pixels: number };
  export class Recogniser {
    constructor(model?: Uint8Array);
    categories(): string[];
    bytes(): Uint8Array<ArrayBuffer>;
    predict(image: Pixels, hints: Hints): Prediction;
    hog(image: Pixels, box: Box): Hog;
    free(): void;
  }
}

declare module "built:release" {
  /** Changes whenever any of the files does. */
  export const version: string;
  /** What the page needs offline, relative to the service worker. */
  export const files: string[];
}
