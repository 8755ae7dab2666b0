import { initSync, Recogniser } from "built:bindings";
import type { Handle, Input, Output, PhotoRef, Verb } from "../shared/contract.js";
import { ViewfoldError } from "../shared/error.js";
import { Photo } from "./photo.js";

const held = new Map<Handle, { free(): void }>();

function find<T>(handle: Handle): T {
  const value = held.get(handle);
  if (!value) throw new ViewfoldError("input", "That photo or model has been released.");
  return value as T;
}

async function withPhoto<T>(ref: PhotoRef, use: (photo: Photo) => Promise<T>): Promise<T> {
  if (typeof ref === "number") return use(find(ref));
  const photo = await Photo.open(ref);
  try {
    return await use(photo);
  } finally {
    photo.free();
  }
}

export const verbs: { [V in Verb]: (input: Input<V>) => Output<V> | Promise<Output<V>> } = {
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

  predict: ({ model, photo, box, category }) =>
    withPhoto(photo, async (opened) => {
      const view = await opened.view(box);
      const started = performance.now();
      const prediction = find<Recogniser>(model).predict(view.pixels, { box: view.box, category });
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
