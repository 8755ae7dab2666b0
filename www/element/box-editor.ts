/** The object's box on the stage, to draw, move and resize by pointer or by keyboard. */

import { carry, clamp, spanning, whole } from "../shared/box.js";
import type { Box, Size } from "../shared/prediction.js";
import { h } from "./dom.js";
import type { Subject } from "./subject.js";

/** In screen pixels: a drag that spans less than this is a click. */
const SMALLEST = 8;

/** A key press moves an edge by this share of the photo. */
const STEP = 0.02;

const KEYS: Record<string, [across: number, down: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

const HELP = "Box around the object. Arrows move it, Shift and arrows resize it, Escape resets it.";

function moved(box: Box, across: number, down: number, { width, height }: Size): Box {
  const x = clamp(box.x + across, 0, width - box.width);
  return { ...box, x, y: clamp(box.y + down, 0, height - box.height) };
}

export class BoxEditor {
  readonly #box = h(
    "div",
    { class: "box", part: "box", tabindex: "0", role: "application", "aria-label": HELP },
    ...["nw", "ne", "sw", "se"].map((corner) => h("i", { "data-corner": corner })),
  );
  /** Lies exactly over the photo. */
  readonly element = h("div", { class: "sheet" }, this.#box);
  readonly #subject: Subject;

  constructor(subject: Subject) {
    this.#subject = subject;
    this.element.addEventListener("pointerdown", (event) => this.#drag(event));
    this.#box.addEventListener("keydown", (event) => this.#press(event));
    subject.watch(() => this.#update());
  }

  /** Follows the photo to `area` of the stage. */
  place(area: Box): void {
    position(this.element, area, "px");
  }

  #current(): { box: Box; size: Size } | undefined {
    const { answer, hints } = this.#subject;
    return answer && { box: hints.box ?? answer.prediction.box, size: answer.size };
  }

  #update(): void {
    const current = this.#current();
    this.element.hidden = !current;
    if (!current) return;
    const hundred = whole({ width: 100, height: 100 });
    position(this.#box, carry(current.box, whole(current.size), hundred), "%");
    this.#box.classList.toggle("drawn", Boolean(this.#subject.hints.box));
  }

  #drag(start: PointerEvent): void {
    const current = this.#current();
    if (!current || start.button !== 0 || !start.isPrimary) return;
    if ((start.target as Element).closest("button")) return;
    const { box, size } = current;
    const locate = ({ clientX: x, clientY: y }: PointerEvent) => {
      const span = { x, y, width: SMALLEST, height: SMALLEST };
      return carry(span, this.element.getBoundingClientRect(), whole(size));
    };
    const from = locate(start);
    const { corner } = (start.target as HTMLElement).dataset;
    // A located box may cover the whole photo, so a drag inside that one draws afresh.
    const moving = start.target === this.#box && this.#subject.hints.box;
    // A corner is dragged against the opposite one, and a new box against where it began.
    const x = corner ? box.x + (corner.includes("w") ? box.width : 0) : from.x;
    const y = corner ? box.y + (corner.includes("n") ? box.height : 0) : from.y;
    this.element.setPointerCapture(start.pointerId);
    this.element.onpointermove = (event) => {
      if (event.pointerId !== start.pointerId) return;
      const to = locate(event);
      const next = moving
        ? moved(box, to.x - from.x, to.y - from.y, size)
        : spanning(x, y, to.x, to.y, size);
      if (moving || (next.width >= to.width && next.height >= to.height)) this.#set(next);
    };
    const before = this.#subject.hints.box;
    this.element.onpointerup = this.element.onpointercancel = ({ type }) => {
      // The browser took the gesture over, to scroll or zoom.
      const undo = type === "pointercancel" && this.#subject.hints.box !== before;
      if (undo) this.#subject.hint({ box: before });
      this.element.onpointermove = this.element.onpointercancel = null;
    };
  }

  #press(event: KeyboardEvent): void {
    const current = this.#current();
    const direction = KEYS[event.key];
    if (event.key === "Escape") this.#subject.hint({ box: undefined });
    if (!current || !direction || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const { box, size } = current;
    const [across, down] = [direction[0] * size.width * STEP, direction[1] * size.height * STEP];
    const right = box.x + Math.max(box.width + across, Math.abs(across));
    const bottom = box.y + Math.max(box.height + down, Math.abs(down));
    this.#set(
      event.shiftKey ? spanning(box.x, box.y, right, bottom, size) : moved(box, across, down, size),
    );
  }

  /** On whole pixels, so that the box can be typed into the command line. */
  #set({ x, y, width, height }: Box): void {
    const side = (length: number) => Math.max(1, Math.round(length));
    const box = { x: Math.floor(x), y: Math.floor(y), width: side(width), height: side(height) };
    this.#subject.hint({ box });
  }
}

function position({ style }: HTMLElement, { x, y, width, height }: Box, unit: string): void {
  style.left = x + unit;
  style.top = y + unit;
  style.width = width + unit;
  style.height = height + unit;
}
