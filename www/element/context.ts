import { asViewfoldError } from "../shared/error.js";
import type { Prediction } from "../shared/prediction.js";
import { type ModelChoice, ModelSlot } from "./model.js";
import { Notice } from "./notice.js";
import { Subject } from "./subject.js";

/** What the parts and views of one element share, for as long as it is in a document. */
export class Context {
  readonly root: ShadowRoot;
  readonly lifetime: AbortSignal;
  readonly notice = new Notice();
  readonly subject = new Subject(this);
  readonly model: ModelSlot;

  constructor(root: ShadowRoot, lifetime: AbortSignal) {
    this.root = root;
    this.lifetime = lifetime;
    this.model = new ModelSlot(lifetime, this.notice);
  }

  /** The accent colour, for drawing on a canvas. */
  get accent(): string {
    return getComputedStyle(this.notice.element).accentColor;
  }

  /** Changes the model, or without `choice` loads it again, and asks it about the same photo. */
  useModel(choice?: ModelChoice): void {
    this.model.choose(choice);
    if (this.subject.offer) this.subject.show(this.subject.offer);
  }

  emit(prediction: Prediction): void {
    this.#dispatch("viewfold-result", structuredClone(prediction));
  }

  /** Shows a failure and tells the page. `retry` is offered where trying again may help. */
  fail(thrown: unknown, retry?: () => void): void {
    const error = asViewfoldError(thrown, "input");
    const passing = error.code === "download" || error.code === "closed";
    this.notice.fail(error.message, passing ? retry : undefined);
    this.#dispatch("viewfold-error", error);
  }

  #dispatch(type: string, detail: unknown): void {
    this.root.host.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }
}
