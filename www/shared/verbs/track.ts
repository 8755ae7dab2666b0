/** Tracking: the messages. */

import type { Handle, PhotoRef, Timed } from "../contract.js";
import type { Box } from "../prediction.js";

export interface TrackVerbs {
  /** Answers one frame. The first call with a handle starts a tracker, from the box and category. */
  track(input: {
    tracker: Handle;
    model: Handle;
    photo: PhotoRef;
    timeMs: number;
    box: Box | undefined;
    category: string | undefined;
  }): Timed;
}
