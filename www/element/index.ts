/// <reference lib="dom" preserve="true" />

/** Defines `<viewfold-demo>`. Where there is no DOM, as on a server, importing it does nothing. */

import { ATTRIBUTES } from "../shared/attributes.js";
import type { ViewfoldError } from "../shared/error.js";
import type { Prediction } from "../shared/prediction.js";
import { Shell } from "./shell.js";

export type { Prediction, ViewfoldError };

const Base: typeof HTMLElement = globalThis.HTMLElement ?? Object;

export class ViewfoldDemo extends Base {
  static readonly observedAttributes: readonly string[] = ATTRIBUTES;

  readonly #root = this.attachShadow({ mode: "open" });
  #life: AbortController | undefined;
  #shell: Shell | undefined;

  /** The answer that is on show. */
  get prediction(): Prediction | null {
    return structuredClone(this.#shell?.context.subject.answer?.prediction ?? null);
  }

  /** Takes files as if the user had dropped them. The element must be in a document. */
  async open(files: Blob | Iterable<Blob> | DataTransfer): Promise<void> {
    if (!this.#shell) throw new Error("Add <viewfold-demo> to a document before calling open().");
    await this.#shell.receive(files);
  }

  connectedCallback(): void {
    if (this.#shell) return;
    this.#life = new AbortController();
    this.#shell = new Shell(this.#root, this.#life.signal);
  }

  disconnectedCallback(): void {
    // Moving an element removes it and adds it again in one go, and should lose nothing.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#life?.abort();
      this.#life = this.#shell = undefined;
    });
  }

  attributeChangedCallback(name: string, before: string | null, after: string | null): void {
    if (before !== after) this.#shell?.follow(name);
  }
}

if (globalThis.customElements && !customElements.get("viewfold-demo")) {
  customElements.define("viewfold-demo", ViewfoldDemo);
}

declare global {
  interface HTMLElementTagNameMap {
    "viewfold-demo": ViewfoldDemo;
  }
  interface GlobalEventHandlersEventMap {
    "viewfold-result": CustomEvent<Prediction>;
    "viewfold-error": CustomEvent<ViewfoldError>;
  }
}
