/** Detection, in the public API. */

import type { Depth, Prediction } from "../../shared/prediction.js";
import { ask, type Loaded } from "../loaded.js";
import type { Source } from "../source.js";

export interface DetectOptions {
  /** The least confidence to report. Without it, 0.2, or 0.5 for a model learned from turns. */
  threshold?: number | undefined;
  /** For a model that uses depth. */
  depth?: Depth | undefined;
  signal?: AbortSignal | undefined;
}

export interface ManifoldMethods {
  /** Finds up to 20 objects in a photo, surest first. None has a null category. */
  detect(source: Source, options?: DetectOptions): Promise<Prediction[]>;
}

export function manifoldMethods(loaded: Loaded): ManifoldMethods {
  return {
    async detect(source, { threshold, depth, signal } = {}) {
      const copy = depth && { data: depth.data.slice(), width: depth.width, height: depth.height };
      return ask(loaded, "detect", source, { threshold, depth: copy }, signal);
    },
  };
}
