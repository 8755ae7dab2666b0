import build from "built:lite";
import { type LoadOptions, loadBuild, type Viewfold } from "./viewfold.js";

export * from "./public.js";

/** Downloads and starts the recogniser, with the `lite` model unless another is given. */
export function load(options?: LoadOptions): Promise<Viewfold> {
  return loadBuild(build, options);
}
