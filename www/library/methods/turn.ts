/** The turn between two photos, in the public API. */

import type { Loaded } from "../loaded.js";

export type TurnMethods = Record<never, never>;

export function turnMethods(_loaded: Loaded): TurnMethods {
  return {};
}
