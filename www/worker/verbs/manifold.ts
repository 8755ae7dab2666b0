/** Detection, in the worker. */

import type { Recogniser } from "built:bindings";
import type { ManifoldVerbs } from "../../shared/verbs/manifold.js";
import type { Handlers } from "../answer.js";
import { find, withPhoto } from "../held.js";

export const manifold: Handlers<ManifoldVerbs> = {
  detect: ({ model, photo, threshold, depth }) =>
    withPhoto(photo, async (opened) => {
      if (depth) opened.checkWhole();
      const view = await opened.view();
      const found = find<Recogniser>(model).detect(view.pixels, threshold, { depth });
      return found.map((object) => ({ ...object, box: view.restore(object.box) }));
    }),
};
