/** The row of photos to try. */

import builtIn from "built:samples";
import { resolve } from "../library/download.js";
import type { Context } from "./context.js";
import { button, h } from "./dom.js";
import { Strip } from "./strip.js";
import type { Offer } from "./subject.js";

interface Credited {
  title: string;
  credit: string;
  licence: string;
}

/** www/samples/samples.json, with each `file` made a `url`. */
export interface SampleList {
  photos: (Credited & { url: URL })[];
  strip: Credited & { frames: { url: URL; azimuth: number }[] };
}

/** The photo at an address, named after its file. */
export function offerAt(address: string): Offer {
  const source = resolve(address);
  return { source, title: source.pathname.split("/").pop()?.slice(0, 80) || "photo" };
}

function credited({ title, credit, licence }: Credited, source: URL): Offer {
  return { source, title, credit: `${title}: ${credit} (${licence})` };
}

export class Samples {
  readonly #row = h("div", { class: "row", role: "group", "aria-label": "Sample photos" });
  readonly #credit = h("p", { class: "credit", part: "credit" });
  readonly element = h("div", { class: "samples", part: "samples" });
  readonly #context: Context;
  readonly #strip: Strip;
  readonly #builtIn: Offer[];
  readonly #cover: string;
  #revealed = false;
  /** Each button, its picture's address, and the photos that it stands for. */
  #choices: { choice: HTMLElement; address: string; offers: Offer[] }[] = [];

  /** `choose` is the button that comes before the samples. */
  constructor(context: Context, choose: HTMLElement) {
    const { photos, strip } = builtIn();
    const frames = strip.frames.map(({ url, azimuth }) => ({ ...credited(strip, url), azimuth }));
    this.#context = context;
    this.#strip = new Strip(context, frames);
    this.#builtIn = photos.map((photo) => credited(photo, photo.url));
    this.element.append(
      this.#strip.element,
      h("div", { class: "sources" }, choose, this.#row),
      this.#credit,
    );
    this.#cover = String(this.#strip.frame.source);
    context.subject.watch(() => this.#update());
  }

  get first(): Offer | undefined {
    return this.#choices[0]?.offers[0];
  }

  /** Follows the `samples` attribute: absent, "none", or addresses with spaces between. */
  list(attribute: string | null): void {
    const addresses = attribute === "none" ? [] : attribute?.match(/\S+/g);
    const offers = attribute === null ? this.#builtIn : (addresses ?? []).map(offerAt);
    this.#choices = offers.map((offer) =>
      this.#choice([offer], String(offer.source), () => this.#context.subject.show(offer)),
    );
    if (attribute === null) {
      const turning = this.#choice(this.#strip.frames, this.#cover, () => this.#strip.start());
      turning.choice.className = "turning";
      this.#choices.splice(1, 0, turning);
    }
    this.#row.replaceChildren(...this.#choices.map(({ choice }) => choice));
    this.#row.hidden = offers.length === 0;
    this.#update();
  }

  /** Lets the thumbnails download. Until then they leave the network to the first answer. */
  reveal(): void {
    this.#revealed = true;
    this.#update();
  }

  #choice(offers: Offer[], address: string, pick: () => void) {
    const { title } = offers[0] as Offer;
    const picture = h("img", { alt: "", loading: "lazy" });
    const choice = button(picture, pick, { part: "sample", title, "aria-label": title });
    return { choice, address, offers };
  }

  #update(): void {
    const { answer } = this.#context.subject;
    this.#credit.textContent = answer?.offer.credit ?? "";
    for (const { choice, address, offers } of this.#choices) {
      choice.setAttribute("aria-pressed", String(offers.includes(answer?.offer as Offer)));
      const picture = choice.firstChild as HTMLImageElement;
      if (this.#revealed && !picture.src) picture.src = address;
    }
  }
}
