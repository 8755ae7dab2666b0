/** The public API, over either wasm build. */

import { ViewfoldError } from "../shared/error.js";
import type { Hints, Prediction } from "../shared/prediction.js";
import type { OnProgress } from "./download.js";
import { type Build, type ModelSource, useModel } from "./engine.js";
import { unlessAborted } from "./lifetime.js";
import { movable, type Source, snapshot } from "./source.js";

export interface LoadOptions {
  /** A .vfm file to use instead of the embedded model: its address or bytes, or in Node its path. */
  model?: ModelSource | undefined;
  /** Called as each file downloads. */
  onProgress?: OnProgress | undefined;
  /** Gives up loading. It has no effect once `load` has resolved. */
  signal?: AbortSignal | undefined;
}

export interface PredictOptions extends Hints {
  /** Rejects the call with the signal's reason. A call still waiting its turn is never run. */
  signal?: AbortSignal | undefined;
}

/** A loaded model. */
export interface Viewfold {
  /** The names that it can answer with. */
  readonly categories: readonly string[];
  /** Says what the main object in a photo is and which way it faces. */
  predict(source: Source, options?: PredictOptions): Promise<Prediction>;
  /** Frees the model, and the worker if nothing else uses it. Calls in progress are rejected. */
  close(): void;
}

/** Plain values, since a box may be a DOMRect or a framework's proxy, which cannot be posted. */
function plain({ box, category }: Hints): Hints {
  return {
    box: box ? { x: box.x, y: box.y, width: box.width, height: box.height } : undefined,
    category: category ?? undefined,
  };
}

export async function loadBuild(build: Build, options: LoadOptions = {}): Promise<Viewfold> {
  options.signal?.throwIfAborted();
  const life = new AbortController();
  const close = () => life.abort(new ViewfoldError("closed", "This Viewfold has been closed."));
  const user = { lifetime: life.signal, onProgress: options.onProgress };
  const loading = unlessAborted(options.signal, useModel(build, user, options.model));
  const { channel, handle, categories } = await loading.catch((error) => {
    close();
    throw error;
  });
  return {
    categories: [...categories],
    close,
    async predict(source, { signal, ...given } = {}) {
      life.signal.throwIfAborted();
      const hints = plain(given);
      const photo = await unlessAborted(signal, snapshot(source));
      life.signal.throwIfAborted();
      const transfer = movable(photo);
      const call = channel.call(
        "predict",
        { model: handle, photo, ...hints },
        { signal, transfer },
      );
      // Every call in progress waits on the one signal, and Node warns of more than ten listeners.
      const { prediction } = await call.finally(() => life.signal.throwIfAborted());
      return prediction;
    },
  };
}
