/** Tracking, in the public API. */

import type { Loaded } from "../loaded.js";

export type TrackMethods = Record<never, never>;

export function trackMethods(_loaded: Loaded): TrackMethods {
  return {};
}
