/** Detection: the messages. */

import type { Handle, PhotoRef } from "../contract.js";
import type { Depth, Prediction } from "../prediction.js";

export interface ManifoldVerbs {
  /** The objects in a photo, surest first. */
  detect(input: {
    model: Handle;
    photo: PhotoRef;
    threshold?: number | undefined;
    depth?: Depth | undefined;
  }): Prediction[];
}
