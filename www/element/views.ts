/** The element's tabs. A new view is a folder in www/views and a line in `VIEWS`. */

import { within } from "../library/lifetime.js";
import { ViewfoldError } from "../shared/error.js";
import type { Context } from "./context.js";
import { button, h } from "./dom.js";
import type { Intake, NamedFile } from "./intake.js";

export interface View {
  element: HTMLElement;
  /** Called each time the view is shown. `visit` ends when it is left or the element is removed. */
  enter?(visit: AbortSignal): void;
  /** Takes the files that are chosen, dropped or pasted while the view is showing. */
  receive?(files: NamedFile[]): void;
}

/** A view's default export. It is called once an element, on the first visit. */
export type MakeView = (context: Context, tabs: Tabs, intake: Intake) => View;

/** Each is downloaded on its first visit. */
const VIEWS = {
  gallery: { label: "Gallery", load: () => import("../views/gallery/index.js") },
  live: { label: "Live", load: () => import("../views/live/index.js") },
  teach: { label: "Teach", load: () => import("../views/teach/index.js") },
  turn: { label: "Two photos", load: () => import("../views/turn/index.js") },
  explain: { label: "How it works", load: () => import("../views/explain/index.js") },
} satisfies Record<string, { label: string; load(): Promise<{ default: MakeView }> }>;

export type ViewName = "photo" | keyof typeof VIEWS;

export class Tabs {
  readonly bar = h("div", { class: "tabs", part: "tabs", role: "group", "aria-label": "View" });
  readonly panel = h("div", { class: "view" });
  current: View;

  readonly #context: Context;
  readonly #intake: Intake;
  readonly #made = new Map<ViewName, View>();
  #wanted: ViewName = "photo";
  #visit: AbortController | undefined;

  constructor(context: Context, intake: Intake, photo: View) {
    this.#context = context;
    this.#intake = intake;
    this.current = photo;
    this.#made.set("photo", photo);
    for (const [name, { label }] of Object.entries({ photo: { label: "Photo" }, ...VIEWS })) {
      this.bar.append(button(label, () => this.show(name as ViewName), { name, part: "tab" }));
    }
    this.#present("photo", photo);
  }

  /** Resolves to the view, or to nothing if it failed to load or another was asked for since. */
  async show(name: ViewName): Promise<View | undefined> {
    this.#wanted = name;
    try {
      const view = this.#made.get(name) ?? (await this.#make(name as keyof typeof VIEWS));
      if (this.#wanted !== name) return undefined;
      if (view !== this.current) this.#present(name, view);
      return view;
    } catch (thrown) {
      this.#context.fail(thrown, () => this.show(name));
      return undefined;
    }
  }

  async #make(name: keyof typeof VIEWS): Promise<View> {
    const { label, load } = VIEWS[name];
    const { default: make } = await load().catch(() => {
      const advice = "If trying again does not help, reload the page.";
      throw new ViewfoldError("download", `Could not load the ${label} view. ${advice}`);
    });
    const view = this.#made.get(name) ?? make(this.#context, this, this.#intake);
    this.#made.set(name, view);
    return view;
  }

  #present(name: ViewName, view: View): void {
    this.#visit?.abort();
    this.#visit = within(this.#context.lifetime);
    this.current = view;
    this.panel.replaceChildren(view.element);
    view.enter?.(this.#visit.signal);
    for (const tab of this.bar.querySelectorAll("button")) {
      tab.setAttribute("aria-pressed", String(tab.name === name));
    }
  }
}
