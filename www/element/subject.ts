/** The photo that an element is showing, what the user has said of it, and the answer. */

import { download } from "../library/download.js";
import type { Model } from "../library/engine.js";
import { atEnd, within } from "../library/lifetime.js";
import type { Handle, Timed } from "../shared/contract.js";
import type { Hints, Size } from "../shared/prediction.js";
import { coalesce } from "./coalesce.js";
import type { Context } from "./context.js";
import type { Scene } from "./draw/scene.js";
import { describe, percent } from "./words.js";

/** The longest side of the copy that is drawn. */
const PREVIEW_SIDE = 1280;

/** A photo to show, and what is known about it. */
export interface Offer {
  source: Blob | URL;
  title: string;
  credit?: string;
  /** The true angle. */
  azimuth?: number;
}

/** A photo that the worker holds. */
export interface Held {
  offer: Offer;
  model: Model;
  handle: Handle;
  size: Size;
  preview: ImageBitmap;
  life: AbortController;
}

export type Answer = Timed & Scene & Held;

/** Fires `change` when `answer`, `hints` or `withHog` does. */
export class Subject extends EventTarget {
  answer: Answer | undefined;
  hints: Hints = {};
  withHog = false;
  /** The latest photo asked for, whether or not it has been answered. */
  offer: Offer | undefined;

  readonly #context: Context;
  #opening: AbortController | undefined;

  constructor(context: Context) {
    super();
    this.#context = context;
  }

  /** Calls `listener` now and after each change. */
  watch(listener: () => void): void {
    this.addEventListener("change", listener);
    listener();
  }

  /** Replaces the photo, cancelling any still on its way. The old one stays up until then. */
  async show(offer: Offer): Promise<void> {
    this.#opening?.abort();
    const life = within(this.#context.lifetime);
    this.#opening = life;
    this.offer = offer;
    this.#context.notice.clear();
    try {
      const answer = await this.#ask(await this.#open(offer, life), {});
      this.#opening = undefined;
      this.#replace(answer);
    } catch (thrown) {
      if (life.signal.aborted) return;
      life.abort();
      this.#replace(undefined);
      this.#context.fail(thrown, () => this.show(offer));
    }
  }

  /** Asks again about the same photo. A hint of `undefined` takes it back. */
  hint(hints: Hints): void {
    this.hints = { ...this.hints, ...hints };
    this.#changed();
    this.#refresh();
  }

  toggleHog(): void {
    this.withHog = !this.withHog;
    this.hint({});
  }

  async #open(offer: Offer, life: AbortController): Promise<Held> {
    const { signal } = life;
    const [model, photo] = await Promise.all([
      this.#context.model.get(),
      offer.source instanceof URL ? download(offer.source, { signal }) : offer.source,
    ]);
    const { channel } = model;
    const handle = channel.handle(signal);
    const size = await channel.call("open", { as: handle, photo }, { signal });
    const preview = await channel.call(
      "preview",
      { photo: handle, side: PREVIEW_SIDE },
      { signal },
    );
    atEnd(signal, () => preview.close());
    return { offer, model, handle, size, preview, life };
  }

  async #ask(held: Held, hints: Hints): Promise<Answer> {
    const { channel } = held.model;
    const about = { model: held.model.handle, photo: held.handle };
    const options = { signal: held.life.signal };
    const timed = await channel.call("predict", { ...about, ...hints }, options);
    const { box } = timed.prediction;
    const hog = this.withHog ? await channel.call("hog", { ...about, box }, options) : undefined;
    return { ...held, ...timed, hog };
  }

  readonly #refresh = coalesce(async () => {
    const { answer } = this;
    if (!answer || this.#opening) return;
    try {
      this.#publish(await this.#ask(answer, this.hints));
    } catch (thrown) {
      if (!answer.life.signal.aborted) this.#context.fail(thrown, () => this.show(answer.offer));
    }
  });

  #replace(answer: Answer | undefined): void {
    this.answer?.life.abort();
    this.hints = {};
    this.#publish(answer);
  }

  #publish(answer: Answer | undefined): void {
    this.answer = answer;
    this.#changed();
    if (!answer) return;
    const { prediction } = answer;
    const sure = prediction.category === null ? "" : `. ${percent(prediction.confidence)} sure`;
    this.#context.notice.announce(`${describe(prediction)}${sure}.`);
    this.#context.emit(prediction);
  }

  #changed(): void {
    this.dispatchEvent(new Event("change"));
  }
}
