import defaultBuild from "built:default";
import liteBuild from "built:lite";
import { type Model, useModel } from "../library/engine.js";
import { atEnd, within } from "../library/lifetime.js";
import type { ViewfoldError } from "../shared/error.js";
import type { Notice } from "./notice.js";
import { withTaught } from "./taught.js";

/** "default", "lite", or a .vfm file or its address. */
export type ModelChoice = string | Blob;

/** An element's model: loaded when it is first needed, and again after any failure. */
export class ModelSlot {
  readonly #lifetime: AbortSignal;
  readonly #notice: Notice;
  #choice: ModelChoice = "default";
  /** What to go back to if a file turns out to be no model, so that the next photo works. */
  #named = "default";
  /** Keeps the latest model, and with it the worker, until another has taken over. */
  #hold: AbortController | undefined;
  #model: Promise<Model> | undefined;

  constructor(lifetime: AbortSignal, notice: Notice) {
    this.#lifetime = lifetime;
    this.#notice = notice;
  }

  /** The next `get` loads `choice`, or without one loads the same again. */
  choose(choice = this.#choice): void {
    if (typeof choice === "string") this.#named = choice;
    this.#choice = choice;
    this.#model = undefined;
  }

  get(): Promise<Model> {
    if (this.#model) return this.#model;
    const model = this.#load();
    const forget = () => {
      if (this.#model === model) this.#model = undefined;
    };
    const { signal } = this.#hold as AbortController;
    model.then(({ channel }) => atEnd(within(channel.closed, signal).signal, forget), forget);
    this.#model = model;
    return model;
  }

  async #load(): Promise<Model> {
    const [choice, previous] = [this.#choice, this.#hold];
    this.#hold = within(this.#lifetime);
    const user = { lifetime: this.#hold.signal, onProgress: this.#notice.progress };
    this.#notice.progress({ loaded: 0, total: null });
    const custom = choice === "default" || choice === "lite" ? undefined : choice;
    const loading = useModel(choice === "lite" ? liteBuild : defaultBuild, user, custom);
    previous?.abort();
    try {
      return await withTaught(await loading, user);
    } catch (error) {
      const refused = (error as ViewfoldError).code === "model";
      if (refused && this.#choice === choice) this.#choice = this.#named;
      throw error;
    } finally {
      if (!user.lifetime.aborted) this.#notice.progress();
    }
  }
}
