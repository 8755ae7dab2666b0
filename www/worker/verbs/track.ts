/** Tracking, in the worker. */

import { type Recogniser, Tracker } from "built:bindings";
import { carry, whole } from "../../shared/box.js";
import { isBitmap, type PhotoRef } from "../../shared/contract.js";
import type { TrackVerbs } from "../../shared/verbs/track.js";
import type { Handlers } from "../answer.js";
import { find, held, withPhoto } from "../held.js";

/** Copying more pixels than this out of a video's frame would take longer than answering it. */
const MOST_PIXELS = 960 * 540;

/** The frame, halved until it is small enough. A bitmap that is replaced is closed. */
async function shrunk(frame: PhotoRef): Promise<PhotoRef> {
  if (!isBitmap(frame) || frame.width * frame.height <= MOST_PIXELS) return frame;
  // The quickest resampling is exact for a half, and would alias at less.
  const half = await createImageBitmap(frame, {
    resizeWidth: Math.ceil(frame.width / 2),
    resizeHeight: Math.ceil(frame.height / 2),
    resizeQuality: "low",
  }).finally(() => frame.close());
  return shrunk(half);
}

export const track: Handlers<TrackVerbs> = {
  async track({ tracker, model, photo, timeMs, box, category }) {
    const full = isBitmap(photo) ? whole(photo) : undefined;
    return withPhoto(await shrunk(photo), async (opened) => {
      const { pixels } = await opened.view();
      const [outer, inner] = [full ?? whole(opened.size), whole(pixels)];
      if (!held.has(tracker)) {
        held.set(tracker, new Tracker({ box: box && carry(box, outer, inner), category }));
      }
      const started = performance.now();
      const prediction = find<Tracker>(tracker).track(find<Recogniser>(model), pixels, timeMs);
      const elapsedMs = performance.now() - started;
      return { prediction: { ...prediction, box: carry(prediction.box, inner, outer) }, elapsedMs };
    });
  },
};
