/** The turn between two photos, in the public API. */

import type { Turn, TurnHints } from "../../shared/turn.js";
import { unlessAborted } from "../lifetime.js";
import type { Loaded } from "../loaded.js";
import { movable, type Source, snapshot } from "../source.js";
import { copier, plainBox, startChain, type TurnChain } from "../turn.js";

export type * from "../../shared/turn.js";
export type { TurnChain };

export interface TurnOptions extends TurnHints {
  signal?: AbortSignal | undefined;
}

export interface TurnMethods {
  /** How far the object turned from one photo to the other. The first call downloads the tools. */
  turn(first: Source, second: Source, options?: TurnOptions): Promise<Turn>;
  /** Starts counting how far an object of any kind has turned since the first frame of a video. */
  chain(): Promise<TurnChain>;
}

export function turnMethods(loaded: Loaded): TurnMethods {
  const inTools = copier(loaded);
  return {
    async turn(first, second, { signal, method, boxes, category, drawing } = {}) {
      loaded.lifetime.throwIfAborted();
      const photos = await unlessAborted(signal, Promise.all([snapshot(first), snapshot(second)]));
      const { channel, handle } = await unlessAborted(signal, inTools(loaded.model));
      const hints: TurnHints = { method, category, drawing };
      hints.boxes = [plainBox(boxes?.[0]), plainBox(boxes?.[1])];
      const options = { signal, transfer: photos.flatMap(movable) };
      const call = channel.call("turn", { model: handle, photos, ...hints }, options);
      return call.finally(() => loaded.lifetime.throwIfAborted());
    },
    chain: () => startChain(loaded),
  };
}
