/** Detection, in the public API. */

import type { Loaded } from "../loaded.js";

export type ManifoldMethods = Record<never, never>;

export function manifoldMethods(_loaded: Loaded): ManifoldMethods {
  return {};
}
