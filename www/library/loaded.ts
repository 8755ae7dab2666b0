/** What the methods of one `load()` have in common. */

import type { Input, Output, Verb } from "../shared/contract.js";
import { ViewfoldError } from "../shared/error.js";
import type { Box, Hints } from "../shared/prediction.js";
import type { Model } from "./engine.js";
import { unlessAborted } from "./lifetime.js";
import type { User } from "./pool.js";
import { movable, type Source, snapshot } from "./source.js";

export interface Loaded extends User {
  /** Read it at each call, since teaching replaces it. */
  model: Model;
}

/** Puts a question about one photo to a model. */
export async function ask<V extends Verb>(
  { model, lifetime }: Loaded,
  verb: V,
  source: Source,
  input: Omit<Input<V>, "model" | "photo">,
  signal?: AbortSignal,
): Promise<Output<V>> {
  lifetime.throwIfAborted();
  const photo = await unlessAborted(signal, snapshot(source));
  lifetime.throwIfAborted();
  const whole = { ...input, model: model.handle, photo } as Input<V>;
  const call = model.channel.call(verb, whole, { signal, transfer: movable(photo) });
  // Not a listener on `lifetime` for each call, since Node warns of more than ten.
  return call.finally(() => lifetime.throwIfAborted());
}

function plainBox({ x, y, width, height }: Box): Box {
  if (![x, y, width, height].every((value) => typeof value === "number")) {
    throw new ViewfoldError("input", "A box is { x, y, width, height }, in numbers of pixels.");
  }
  return { x, y, width, height };
}

/** Plain values, since a box may be a DOMRect or a framework's proxy, which cannot be posted. */
export function plain({ box, category, depth }: Hints): Hints {
  return {
    box: box ? plainBox(box) : undefined,
    category: category ?? undefined,
    depth: depth
      ? { data: depth.data.slice(), width: depth.width, height: depth.height }
      : undefined,
  };
}
