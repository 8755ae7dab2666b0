/** The turn between photos, for the public methods and the element's views alike. */

import { ViewfoldError } from "../shared/error.js";
import type { Box } from "../shared/prediction.js";
import type { Turned } from "../shared/turn.js";
import type { Model } from "./engine.js";
import { atEnd, unlessAborted, within } from "./lifetime.js";
import type { User } from "./pool.js";
import { movable, type Source, snapshot } from "./source.js";
import { copyToTools, useTools } from "./tools.js";

/** Returns a function that gives a model's copy in the tools' worker. It keeps the latest copy. */
export function copier({ lifetime, onProgress }: User): (model: Model) => Promise<Model> {
  let latest: { model: Model; life: AbortController; copy: Promise<Model> } | undefined;
  return (model) => {
    if (latest?.model === model && !latest.life.signal.aborted) return latest.copy;
    const [previous, life] = [latest, within(lifetime)];
    const copy = copyToTools(model, { lifetime: life.signal, onProgress });
    copy
      .then(({ channel }) => atEnd(within(channel.closed, life.signal).signal, () => life.abort()))
      .catch(() => life.abort())
      // Only now, so that the worker is not stopped between the two.
      .finally(() => previous?.life.abort());
    latest = { model, life, copy };
    return copy;
  };
}

/** Follows one object's turn through a video. */
export interface TurnChain {
  /** Places the next frame. `box` is where the object is, if that is known. */
  push(
    frame: Source,
    options?: { box?: Box | undefined; signal?: AbortSignal | undefined },
  ): Promise<Turned>;
  /** Frees its key frames. */
  close(): void;
}

/** A chain that lasts until it is closed, or as long as `user`. It needs no model. */
export async function startChain({ lifetime, onProgress }: User): Promise<TurnChain> {
  const life = within(lifetime);
  const close = () => life.abort(new ViewfoldError("closed", "This chain has been closed."));
  try {
    const channel = await useTools({ lifetime: life.signal, onProgress });
    const chain = channel.handle(life.signal);
    await channel.call("startChain", { as: chain });
    return {
      async push(frame, { box, signal } = {}) {
        life.signal.throwIfAborted();
        const photo = await unlessAborted(signal, snapshot(frame));
        const options = { signal, transfer: movable(photo) };
        const call = channel.call("extendChain", { chain, photo, box: plainBox(box) }, options);
        return call.finally(() => life.signal.throwIfAborted());
      },
      close,
    };
  } catch (thrown) {
    close();
    throw thrown;
  }
}

/** A box that can be posted to a worker, whatever object it came as. */
export function plainBox(box: Box | null | undefined): Box | undefined {
  return box ? { x: box.x, y: box.y, width: box.width, height: box.height } : undefined;
}
