/** A lesson's views with their estimated angles, for the user to correct before saving. */

import { coalesce } from "../../element/coalesce.js";
import { button, h } from "../../element/dom.js";
import { degrees } from "../../element/words.js";
import type { Lesson } from "../../library/lesson.js";
import type { Card, Course, Marks } from "../../shared/verbs/teach.js";
import { coverage, coverageWords } from "./coverage.js";

/** Until it is saved under the user's name for it. */
export const DRAFT_NAME = "object";

const UNMARKED: Marks = { front: undefined, closes: undefined, direction: undefined, even: false };

function summary(card: Card, course: Course, marks: Marks): string {
  if (!card.hasAzimuth) {
    return "It looks the same from every side, so it will be named but given no angle.";
  }
  const count = course.azimuths.length;
  const seen = `Seen ${coverageWords(card)}, turning ${course.direction}.`;
  if (course.closes === null && !marks.azimuths) {
    return `${seen} No view came back to the first: if it was not a full turn, set the last view's angle.`;
  }
  const early = course.closes !== null && course.closes < count;
  return early ? `${seen} The turn closes at view ${(course.closes as number) + 1}.` : seen;
}

/** Draws one of a lesson's views, at its own size. */
export async function paint(canvas: HTMLCanvasElement, lesson: Lesson, index: number) {
  const picture = await lesson.picture(index);
  if (!picture) return;
  const { data, width, height } = picture;
  const pixels = new ImageData(new Uint8ClampedArray(data), width, height);
  Object.assign(canvas, { width, height }).getContext("2d")?.putImageData(pixels, 0, 0);
}

export class Review {
  readonly canvas = h("canvas", { role: "img", "aria-label": "The chosen view" });
  readonly controls: HTMLElement;

  readonly #lesson: Lesson;
  readonly #fail: (thrown: unknown) => void;
  readonly #slider = h("input", { type: "range", min: "0", value: "0", "aria-label": "View" });
  readonly #angle = h("input", { type: "number", min: "0", max: "360", inputmode: "numeric" });
  readonly #place = h("span");
  readonly #summary = h("p", { role: "status" });
  readonly #ring = h("div");
  /** Whether the angle's field holds something that a correction in progress must not wipe. */
  #typing = false;
  #marks: Marks;
  #learned: [Card, Course];
  #learning: Promise<unknown> = Promise.resolve();

  constructor(lesson: Lesson, learned: [Card, Course], fail: (thrown: unknown) => void) {
    this.#lesson = lesson;
    this.#learned = learned;
    this.#fail = fail;
    const initial = { azimuths: lesson.azimuths };
    this.#marks = initial;
    this.#slider.max = String(lesson.count - 1);
    this.#slider.addEventListener("input", () => {
      this.#typing = false;
      this.#present();
    });
    this.#angle.addEventListener("input", () => {
      this.#typing = true;
    });
    this.#angle.addEventListener("change", () => {
      const [view, azimuth] = [this.#index, this.#angle.valueAsNumber];
      this.#typing = false;
      if (Number.isFinite(azimuth)) this.#correct(() => this.#pinned(view, azimuth));
    });
    const even = h("input", { type: "checkbox" });
    even.addEventListener("change", () => this.#correct({ even: even.checked }));
    const reverse = () => {
      const direction = this.#learned[1].direction === "left" ? "right" : "left";
      // Angles that were set by hand belong to the other direction.
      this.#correct({ direction, azimuths: undefined });
    };
    const estimated = [
      button("The turn closes here", () => this.#correct({ closes: this.#index })),
      button("It turns the other way", reverse),
      h("label", {}, "Its angle", this.#angle),
      h("label", {}, even, "Evenly spaced"),
    ];
    const reset = () => {
      even.checked = false;
      this.#correct({ ...UNMARKED, ...initial });
    };
    this.controls = h(
      "div",
      { class: "review" },
      h("div", { class: "coverage" }, this.#summary, this.#ring),
      h(
        "p",
        { class: "faint" },
        "The first view counts as the front. If it is not, slide to the one that is.",
      ),
      h("div", { class: "scrub" }, this.#slider, this.#place),
      h(
        "div",
        { class: "buttons" },
        button("This is the front", () => this.#correct({ front: this.#index })),
        ...(lesson.azimuths ? [] : estimated),
        button("Reset", reset),
      ),
    );
    this.#present();
  }

  /** The object, once every correction so far has been applied. */
  async card(): Promise<Card> {
    await this.#learning;
    return this.#learned[0];
  }

  get #index(): number {
    return this.#slider.valueAsNumber;
  }

  /** The marks that fix a view's angle. The front stays where it is, as a fixed angle of its own. */
  #pinned(view: number, azimuth: number): Marks {
    const { azimuths: given = [], front } = this.#marks;
    const shown = this.#learned[1].azimuths;
    const azimuths = shown.map((angle, at) => (given[at] == null ? null : angle));
    if (front !== undefined || given.length === 0) azimuths[front ?? 0] = 0;
    azimuths[view] = azimuth;
    return { azimuths, front: undefined };
  }

  /** A change that depends on the marks is a function, called once those before it are applied. */
  #correct(change: Marks | (() => Marks)): void {
    const apply = async () => {
      const marks = { ...this.#marks, ...(typeof change === "function" ? change() : change) };
      this.controls.ariaBusy = "true";
      this.#learned = await this.#lesson.learn(DRAFT_NAME, marks);
      this.#marks = marks;
      this.#present();
    };
    const done = () => this.controls.removeAttribute("aria-busy");
    this.#learning = this.#learning.then(apply).catch(this.#fail).finally(done);
  }

  #present(): void {
    const [card, course] = this.#learned;
    const azimuth = course.azimuths[this.#index] ?? 0;
    const place = `${this.#index + 1} of ${this.#lesson.count}`;
    this.#place.textContent = card.hasAzimuth ? `${place}, ${degrees(azimuth)}` : place;
    this.#slider.ariaValueText = this.#place.textContent;
    if (!this.#typing) this.#angle.value = String(Math.round(azimuth) % 360);
    const words = summary(card, course, this.#marks);
    if (this.#summary.textContent !== words) this.#summary.textContent = words;
    this.#ring.replaceChildren(coverage(card, card.hasAzimuth ? azimuth : undefined));
    this.#paint();
  }

  readonly #paint = coalesce(async () => {
    await paint(this.canvas, this.#lesson, this.#index).catch(this.#fail);
  });
}
