/** Explaining an answer, in the worker. */

import type { Recogniser } from "built:bindings";
import type { ExplainVerbs } from "../../shared/verbs/explain.js";
import type { Handlers } from "../answer.js";
import { find, withPhoto } from "../held.js";

export const explain: Handlers<ExplainVerbs> = {
  explain: ({ model, photo, box, category }) =>
    withPhoto(photo, async (opened) => {
      const [recogniser, view] = [find<Recogniser>(model), await opened.view(box)];
      const hog = recogniser.hog(view.pixels, view.box ?? box);
      const explanation = recogniser.explain(view.pixels, { box: view.box, category });
      return { ...explanation, hog: { ...hog, box: view.restore(hog.box) } };
    }),
};
