/** The types of src/web/manifold.rs. */
declare module "built:bindings" {
  interface Recogniser {
    detect(image: Pixels, threshold: number | undefined, hints: Hints): Prediction[];
    /** Only in the `tools` build. */
    explain(image: Pixels, hints: Hints): import("../../shared/verbs/explain.js").Explanation;
  }
}
