/** Models, photos and predictions, in the worker. */

import { initSync, Recogniser } from "built:bindings";
import type { CoreVerbs } from "../../shared/contract.js";
import { ViewfoldError } from "../../shared/error.js";
import type { Handlers } from "../answer.js";
import { find, held, withPhoto } from "../held.js";
import { Photo } from "../photo.js";

export const core: Handlers<CoreVerbs> = {
  async start({ wasm }) {
    try {
      initSync({ module: await WebAssembly.compile(wasm) });
    } catch (thrown) {
      if (!(thrown instanceof WebAssembly.CompileError)) throw thrown;
      throw new ViewfoldError("download", `The download is damaged (${thrown.message}).`);
    }
  },

  load({ as, bytes }) {
    const model = new Recogniser(bytes && new Uint8Array(bytes));
    held.set(as, model);
    return { categories: model.categories() };
  },

  bytes: ({ model }) => find<Recogniser>(model).bytes(),

  async open({ as, photo }) {
    const opened = await Photo.open(photo);
    held.set(as, opened);
    return opened.size;
  },

  release({ handle }) {
    held.get(handle)?.free();
    held.delete(handle);
  },

  preview: ({ photo, side }) => withPhoto(photo, (opened) => opened.preview(side)),

  predict: ({ model, photo, box, ...hints }) =>
    withPhoto(photo, async (opened) => {
      if (hints.depth) opened.checkWhole();
      const view = await opened.view(box);
      const started = performance.now();
      const prediction = find<Recogniser>(model).predict(view.pixels, { ...hints, box: view.box });
      const elapsedMs = performance.now() - started;
      prediction.box = view.given ?? view.restore(prediction.box);
      return { prediction, elapsedMs };
    }),

  hog: ({ model, photo, box }) =>
    withPhoto(photo, async (opened) => {
      const view = await opened.view(box);
      const hog = find<Recogniser>(model).hog(view.pixels, view.box ?? box);
      return { ...hog, box: view.restore(hog.box) };
    }),
};
