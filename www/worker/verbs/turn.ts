/** The turn between two photos, in the worker. */

import { type Recogniser, TurnChain } from "built:bindings";
import type { PhotoRef } from "../../shared/contract.js";
import type { Box } from "../../shared/prediction.js";
import type { TurnVerbs } from "../../shared/verbs/turn.js";
import type { Handlers } from "../answer.js";
import { find, held, withPhoto } from "../held.js";
import type { View } from "../photo.js";

const viewOf = (photo: PhotoRef, box?: Box) => withPhoto(photo, (opened) => opened.view(box));

function restore(view: View, [x, y]: [number, number]): [number, number] {
  const place = view.restore({ x, y, width: 0, height: 0 });
  return [place.x, place.y];
}

export const turn: Handlers<TurnVerbs> = {
  async turn({ model, photos, boxes, ...hints }) {
    // One after the other, so that only one large photo is decoded at a time.
    const first = await viewOf(photos[0], boxes?.[0]);
    const second = await viewOf(photos[1], boxes?.[1]);
    const answer = find<Recogniser>(model).turn(first.pixels, second.pixels, {
      ...hints,
      boxes: [first.box, second.box],
    });
    for (const link of Object.values(answer.drawing ?? {}).flat()) {
      link.first = restore(first, link.first);
      link.second = restore(second, link.second);
    }
    return answer;
  },

  startChain({ as }) {
    held.set(as, new TurnChain());
  },

  async extendChain({ chain, photo, box }) {
    const view = await viewOf(photo, box);
    return find<TurnChain>(chain).push(view.pixels, view.box);
  },
};
