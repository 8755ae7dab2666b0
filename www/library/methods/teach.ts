/** Teaching, in the public API. */

import type { Loaded } from "../loaded.js";

export type TeachMethods = Record<never, never>;

export function teachMethods(_loaded: Loaded): TeachMethods {
  return {};
}
