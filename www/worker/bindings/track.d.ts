/** The types of src/web/track.rs. */
declare module "built:bindings" {
  export class Tracker {
    constructor(hints: Hints);
    track(model: Recogniser, image: Pixels, timeMs: number): Prediction;
    free(): void;
  }
}
