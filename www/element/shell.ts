/** Everything inside one connected element, put together. */

import { atEnd } from "../library/lifetime.js";
import { ViewfoldError } from "../shared/error.js";
import { Context } from "./context.js";
import { adopt, button, h } from "./dom.js";
import css from "./element.css";
import { type Delivery, Intake, type NamedFile, unpack } from "./intake.js";
import type { ModelChoice } from "./model.js";
import { others } from "./others.js";
import { ranking } from "./ranking.js";
import { offerAt, Samples } from "./samples.js";
import { Stage } from "./stage.js";
import { tools } from "./tools.js";
import { verdict } from "./verdict.js";
import { Tabs } from "./views.js";

/** How near the viewport an element comes before its model loads. */
const NEAR = "300px";

export class Shell {
  readonly context: Context;
  readonly #stage: Stage;
  readonly #samples: Samples;
  readonly #tabs: Tabs;
  #started = false;

  constructor(root: ShadowRoot, lifetime: AbortSignal) {
    const context = new Context(root, lifetime);
    const { subject, notice } = context;
    // Focusable by a click, so that a paste after one lands here.
    const frame = h("div", { class: "frame", part: "frame", tabindex: "-1" });
    const intake = new Intake(frame, (delivery) => this.receive(delivery));
    this.context = context;
    const { layer, control } = others(context);
    this.#stage = new Stage(context, layer);
    const choose = button("Choose a photo", () => intake.choose("photos"), {
      class: "primary",
      part: "button choose",
    });
    this.#samples = new Samples(context, choose);
    const details = h("div", { class: "details" }, ranking(subject), tools(context, control));
    const parts = [this.#stage.element, verdict(subject), this.#samples.element, details];
    this.#tabs = new Tabs(context, intake, { element: h("div", { class: "photo" }, ...parts) });
    frame.append(this.#tabs.bar, intake.input, notice.element, this.#tabs.panel);
    adopt(root, css);
    root.replaceChildren(frame);
    for (const name of ["model", "samples"]) this.follow(name);

    const watcher = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && this.#start(),
      { rootMargin: NEAR },
    );
    watcher.observe(frame);
    atEnd(lifetime, () => {
      watcher.disconnect();
      root.replaceChildren();
    });
  }

  /** Acts on the present value of an attribute. */
  follow(name: string): void {
    const value = this.context.root.host.getAttribute(name);
    this.#attempt(() => {
      if (name === "model") this.#useModel(value || "default");
      if (name === "samples") this.#samples.list(value);
      if (name === "theme") this.#stage.redraw();
      if (name === "src" && value && this.#started) {
        this.#tabs.show("photo");
        this.context.subject.show(offerAt(value));
      }
    });
  }

  receive(delivery: Delivery): Promise<void> {
    return this.#attempt(async () => this.#route(await unpack(delivery)));
  }

  /** One photo goes on the stage and several to the gallery, unless the view takes them itself. */
  async #route(files: NamedFile[]): Promise<void> {
    const [first] = files;
    if (!first) throw new ViewfoldError("input", "There are no files in that.");
    if (this.#tabs.current.receive) return this.#tabs.current.receive(files);
    if (files.length > 1) return (await this.#tabs.show("gallery"))?.receive?.(files);
    if (/\.vfm$/i.test(first.name)) return this.#useModel(first.file);
    this.#tabs.show("photo");
    await this.context.subject.show({ source: first.file, title: first.name });
  }

  #useModel(choice: ModelChoice): void {
    this.context.useModel(choice);
    if (this.#started && !this.context.subject.offer) this.#warmUp();
  }

  #start(): void {
    if (this.#started) return;
    this.#started = true;
    this.#attempt(async () => {
      const { root, subject } = this.context;
      const src = root.host.getAttribute("src");
      const offer = src ? offerAt(src) : this.#samples.first;
      if (!subject.offer) await (offer ? subject.show(offer) : this.#warmUp());
    }).then(() => this.#samples.reveal());
  }

  /** Loads the model ahead of the first photo. */
  async #warmUp(): Promise<void> {
    const { model, subject, lifetime } = this.context;
    await model.get().catch((thrown) => {
      // Once there is a photo, it reports the failure. An abort is another model taking over.
      const quiet = subject.offer || lifetime.aborted || thrown.name === "AbortError";
      if (!quiet) this.context.fail(thrown, () => this.#warmUp());
    });
  }

  async #attempt(action: () => unknown): Promise<void> {
    try {
      await action();
    } catch (thrown) {
      this.context.fail(thrown);
    }
  }
}
