/** The public API, over either wasm build. */

import { ViewfoldError } from "../shared/error.js";
import type { Hints, Prediction } from "../shared/prediction.js";
import type { OnProgress } from "./download.js";
import { type Build, type ModelSource, useModel } from "./engine.js";
import { unlessAborted } from "./lifetime.js";
import { ask, type Loaded, plain } from "./loaded.js";
import { type ManifoldMethods, manifoldMethods } from "./methods/manifold.js";
import { type TeachMethods, teachMethods } from "./methods/teach.js";
import { type TrackMethods, trackMethods } from "./methods/track.js";
import { type TurnMethods, turnMethods } from "./methods/turn.js";
import type { Source } from "./source.js";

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
export interface Viewfold extends ManifoldMethods, TeachMethods, TrackMethods, TurnMethods {
  /** The names that it can answer with. */
  readonly categories: readonly string[];
  /** Says what the main object in a photo is and which way it faces. */
  predict(source: Source, options?: PredictOptions): Promise<Prediction>;
  /** Frees the model, and the worker if nothing else uses it. Calls in progress are rejected. */
  close(): void;
}

export async function loadBuild(build: Build, options: LoadOptions = {}): Promise<Viewfold> {
  if (Object.prototype.toString.call(options) !== "[object Object]") {
    throw new ViewfoldError("input", "Give a model as an option: load({ model }).");
  }
  if (options.model === "lite" || options.model === "default") {
    throw new ViewfoldError(
      "input",
      'Import a built-in model, from "viewfold" or "viewfold/lite".',
    );
  }
  options.signal?.throwIfAborted();
  const life = new AbortController();
  const close = () => life.abort(new ViewfoldError("closed", "This Viewfold has been closed."));
  const user = { lifetime: life.signal, onProgress: options.onProgress };
  const loading = unlessAborted(options.signal, useModel(build, user, options.model));
  const model = await loading.catch((error) => {
    close();
    throw error;
  });
  const loaded: Loaded = { ...user, model };
  return {
    get categories() {
      return [...loaded.model.categories];
    },
    close,
    async predict(source, { signal, ...hints } = {}) {
      return (await ask(loaded, "predict", source, plain(hints), signal)).prediction;
    },
    ...manifoldMethods(loaded),
    ...teachMethods(loaded),
    ...trackMethods(loaded),
    ...turnMethods(loaded),
  };
}
