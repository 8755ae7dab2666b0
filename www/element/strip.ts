/** A slider that turns one object through views whose true angles are known. */

import { download } from "../library/download.js";
import { coalesce } from "./coalesce.js";
import type { Context } from "./context.js";
import { h } from "./dom.js";
import type { Offer } from "./subject.js";
import { degrees } from "./words.js";

export class Strip {
  readonly #slider = h("input", { type: "range", min: "0", "aria-label": "Turn the object" });
  readonly #reading = h("p");
  readonly element = h("div", { class: "strip", part: "strip" }, this.#slider, this.#reading);
  readonly frames: Offer[];
  readonly #context: Context;

  constructor(context: Context, frames: Offer[]) {
    const { subject } = context;
    this.#context = context;
    this.frames = frames;
    this.#slider.max = String(frames.length - 1);
    // A three-quarter view shows the object better than its front does.
    this.#slider.valueAsNumber = Math.floor(frames.length / 8);
    this.#slider.addEventListener("input", this.#turn);
    subject.watch(() => {
      const { answer } = subject;
      this.element.hidden = !answer || !frames.includes(answer.offer);
      if (answer?.offer.azimuth === undefined) return;
      const { azimuth } = answer.prediction;
      const truth = degrees(answer.offer.azimuth);
      const estimate = azimuth === null ? "none" : degrees(azimuth);
      this.#reading.replaceChildren("true ", h("b", {}, truth), " estimate ", h("b", {}, estimate));
      this.#slider.setAttribute("aria-valuetext", truth);
    });
  }

  get frame(): Offer {
    return this.frames[this.#slider.valueAsNumber] as Offer;
  }

  /** Shows the frame that the slider is at, then fetches the rest so that turning is smooth. */
  async start(): Promise<void> {
    await this.#turn();
    const signal = this.#context.lifetime;
    for (const frame of this.frames) {
      const { source } = frame;
      // A frame that fails here is tried again, and reported, when the slider reaches it.
      if (source instanceof URL)
        frame.source = await download(source, { signal }).catch(() => source);
    }
  }

  readonly #turn = coalesce(() => this.#context.subject.show(this.frame));
}
