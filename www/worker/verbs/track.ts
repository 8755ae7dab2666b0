/** Tracking, in the worker. */

import { type Recogniser, Tracker } from "built:bindings";
import { carry, whole } from "../../shared/box.js";
import type { TrackVerbs } from "../../shared/verbs/track.js";
import type { Handlers } from "../answer.js";
import { find, held, withPhoto } from "../held.js";

export const track: Handlers<TrackVerbs> = {
  track: ({ tracker, model, photo, timeMs, box, category }) =>
    withPhoto(photo, async (opened) => {
      const { pixels, restore } = await opened.view();
      if (!held.has(tracker)) {
        const first = box && carry(box, whole(opened.size), whole(pixels));
        held.set(tracker, new Tracker({ box: first, category }));
      }
      const started = performance.now();
      const prediction = find<Tracker>(tracker).track(find<Recogniser>(model), pixels, timeMs);
      const elapsedMs = performance.now() - started;
      return { prediction: { ...prediction, box: restore(prediction.box) }, elapsedMs };
    }),
};
