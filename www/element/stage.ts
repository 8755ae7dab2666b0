/** The photo, with the answer drawn on it. */

import { atEnd } from "../library/lifetime.js";
import { BoxEditor } from "./box-editor.js";
import type { Context } from "./context.js";
import { h } from "./dom.js";
import { drawScene } from "./draw/scene.js";
import { describe } from "./words.js";

export class Stage {
  readonly element: HTMLElement;
  readonly #canvas = h("canvas", { role: "img", hidden: "" });
  readonly #empty = h("p", { class: "empty" }, "Choose, drop or paste a photo");
  readonly #editor: BoxEditor;
  readonly #context: Context;
  #frame = 0;

  /** `layer` is laid over the photo. */
  constructor(context: Context, layer: HTMLElement) {
    const { subject, lifetime } = context;
    this.#context = context;
    this.#editor = new BoxEditor(subject);
    this.#editor.element.append(layer);
    const parts = [this.#empty, this.#canvas, this.#editor.element];
    this.element = h("div", { class: "stage", part: "stage" }, ...parts);
    subject.watch(this.redraw);
    const sizes = new ResizeObserver(this.redraw);
    sizes.observe(this.element);
    const scheme = matchMedia("(prefers-color-scheme: dark)");
    scheme.addEventListener("change", this.redraw, { signal: lifetime });
    atEnd(lifetime, () => {
      sizes.disconnect();
      cancelAnimationFrame(this.#frame);
      // Safari counts a canvas's memory against its cap until the canvas is collected.
      this.#canvas.width = 0;
    });
  }

  readonly redraw = (): void => {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.#draw();
    });
  };

  #draw(): void {
    const { answer } = this.#context.subject;
    const canvas = this.#canvas;
    canvas.hidden = !answer;
    this.#empty.hidden = Boolean(answer);
    const frame = { width: this.element.clientWidth, height: this.element.clientHeight };
    const context = answer && frame.width > 0 && canvas.getContext("2d");
    if (!context) return;
    const density = Math.min(devicePixelRatio, 2);
    canvas.width = frame.width * density;
    canvas.height = frame.height * density;
    canvas.setAttribute("aria-label", `${answer.offer.title}: ${describe(answer.prediction)}`);
    context.scale(density, density);
    this.#editor.place(drawScene(context, answer, frame, this.#context.accent));
  }
}
