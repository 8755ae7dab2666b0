/** Whatever the element has to say beside the answer: progress, failures and announcements. */

import type { Progress } from "../library/download.js";
import { button, h } from "./dom.js";

/** While a box is dragged answers come many times a second, and only the last is read out. */
const SETTLE_MS = 250;

const megabytes = (bytes: number) => (bytes / 1e6).toFixed(1);

export class Notice {
  readonly #bar = h("progress", { "aria-label": "Loading the model" });
  readonly #amount = h("span");
  readonly #loading = h(
    "div",
    { class: "loading", part: "progress", hidden: "" },
    h("p", {}, "Loading the model ", this.#amount),
    this.#bar,
  );
  readonly #alert = h("div", { class: "alert", part: "error", role: "alert" });
  readonly #status = h("p", { class: "unseen", role: "status" });
  readonly element = h("div", { class: "notice" }, this.#loading, this.#alert, this.#status);
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** Shows how far a download is, or without an argument that it is over. */
  readonly progress = (progress?: Progress): void => {
    this.#loading.hidden = !progress;
    const { loaded = 0, total } = progress ?? {};
    this.#amount.textContent = total ? `${megabytes(loaded)} of ${megabytes(total)} MB` : "";
    if (total) this.#bar.value = loaded / total;
    else this.#bar.removeAttribute("value");
  };

  fail(message: string, retry?: () => void): void {
    const action = button(retry ? "Try again" : "Dismiss", () => {
      this.clear();
      retry?.();
    });
    this.announce("");
    this.#alert.replaceChildren(h("p", {}, message), action);
  }

  clear(): void {
    this.#alert.replaceChildren();
  }

  /** Tells a screen reader, once things have settled. */
  announce(text: string): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#status.replaceChildren(text), SETTLE_MS);
  }
}
