/** A decoded photo, and the few of its pixels that each question needs. */

import { carry, spanning, whole } from "../shared/box.js";
import { isBitmap, type Portable } from "../shared/contract.js";
import { ViewfoldError } from "../shared/error.js";
import type { Box, Pixels, Size } from "../shared/prediction.js";
import { checkSize, decode, decodeReduced, inspect } from "./decode.js";

/** No canvas here is larger than this; phones refuse large ones, and wasm memory never shrinks. */
const MOST_PIXELS = 1280 * 1024;
const LONGEST_SIDE = 4096;

/** An answer depends on the box grown by this share of its size on each side, and on no more. */
const CONTEXT = 0.25;

/** A box that has this many pixels each way in the shrunk copy gains nothing from the original. */
const AMPLE_SIDE = 256;

/** Pixels for the recogniser, with the caller's box in their coordinates. */
export interface View {
  pixels: Pixels;
  box: Box | undefined;
  /** The caller's box as far as it lies in the photo, if these pixels are not the photo's own. */
  given?: Box | undefined;
  /** Takes a box in these pixels back to the full photo. */
  restore(box: Box): Box;
}

/** The factor, at most 1, that makes `size` fit a canvas no longer than `side`. */
function fit({ width, height }: Size, side = LONGEST_SIDE): number {
  return Math.min(1, Math.sqrt(MOST_PIXELS / (width * height)), side / Math.max(width, height));
}

function fitted(size: Size, side?: number): Size {
  const shrunk = (length: number) => Math.max(1, Math.round(length * fit(size, side)));
  return { width: shrunk(size.width), height: shrunk(size.height) };
}

/** The pixels of `area`, shrunk if they are too many. */
function read(source: CanvasImageSource, area: Box): ImageData {
  const { width, height } = fitted(area);
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!context) throw new ViewfoldError("input", "The browser has no memory left for this photo.");
  context.imageSmoothingQuality = "high";
  context.drawImage(source, area.x, area.y, area.width, area.height, 0, 0, width, height);
  return context.getImageData(0, 0, width, height);
}

function toImageData({ data, width, height }: Pixels): ImageData {
  return new ImageData(new Uint8ClampedArray(data.buffer as ArrayBuffer), width, height);
}

export class Photo {
  /** Upright, and at full resolution. */
  readonly size: Size;
  /** All of a small photo, untouched, or a shrunk copy of a large one. */
  readonly #overview: Pixels;
  /** For a large photo, all its pixels, or until a small box needs them the way to get them. */
  #full: ImageBitmap | (() => Promise<ImageBitmap>) | undefined;

  static async open(source: Portable): Promise<Photo> {
    if (source instanceof Blob) return Photo.#fromFile(source);
    if (isBitmap(source)) return Photo.#fromBitmap(source);
    checkSize(source);
    // Node has no canvas, and a buffer of the wrong length goes on to the recogniser's refusal.
    const shrinkable =
      typeof OffscreenCanvas !== "undefined" &&
      fit(source) < 1 &&
      source.data.length === source.width * source.height * 4;
    if (!shrinkable) return new Photo(source, source);
    return Photo.#fromBitmap(await createImageBitmap(toImageData(source)));
  }

  static async #fromFile(file: Blob): Promise<Photo> {
    const header = await inspect(file);
    const reduced = await decodeReduced(file, header);
    if (!reduced) return Photo.#fromBitmap(await decode(file, header));
    const { frame, size } = reduced;
    try {
      const area = whole({ width: frame.displayWidth, height: frame.displayHeight });
      return new Photo(size, read(frame, area), () => decode(file, header));
    } finally {
      frame.close();
    }
  }

  static #fromBitmap(bitmap: ImageBitmap): Photo {
    let kept: ImageBitmap | undefined;
    try {
      checkSize(bitmap);
      const overview = read(bitmap, whole(bitmap));
      kept = fit(bitmap) < 1 ? bitmap : undefined;
      return new Photo(bitmap, overview, kept);
    } finally {
      if (!kept) bitmap.close();
    }
  }

  private constructor(
    { width, height }: Size,
    overview: Pixels,
    full?: ImageBitmap | (() => Promise<ImageBitmap>),
  ) {
    this.size = { width, height };
    this.#overview = overview;
    this.#full = full;
  }

  /** What the recogniser must see to answer about `box`, or about the whole photo. */
  async view(box?: Box): Promise<View> {
    // The recogniser refuses a box in shares of the photo, which a crop would disguise.
    const speck = box && Math.max(box.x + box.width, box.y + box.height) <= 1;
    if (!this.#full || speck) return { pixels: this.#overview, box, restore: (found) => found };
    const inside = box && this.#clip(box);
    const shrink = this.#overview.width / this.size.width;
    let [pixels, area] = [this.#overview, whole(this.size)];
    if (inside && Math.min(inside.width, inside.height) * shrink < AMPLE_SIDE) {
      if (!isBitmap(this.#full)) this.#full = await this.#full();
      area = this.#around(inside);
      pixels = read(this.#full, area);
    }
    return {
      pixels,
      box: inside && carry(inside, area, whole(pixels)),
      given: inside,
      restore: (found) => carry(found, whole(pixels), area),
    };
  }

  /** Throws if views are shrunk or cropped, which a depth map of the photo would not match. */
  checkWhole(): void {
    if (!this.#full) return;
    const limit = `${(MOST_PIXELS / 1e6).toFixed(1)} megapixels`;
    throw new ViewfoldError("input", `In a browser, a photo with depth may have up to ${limit}.`);
  }

  /** A copy to draw, no longer than `side`. */
  preview(side: number): Promise<ImageBitmap> {
    const { width, height } = fitted(this.#overview, side);
    const options = { resizeWidth: width, resizeHeight: height, resizeQuality: "medium" } as const;
    return createImageBitmap(toImageData(this.#overview), options);
  }

  free(): void {
    if (isBitmap(this.#full)) this.#full.close();
  }

  #clip({ x, y, width, height }: Box): Box {
    const inside = spanning(x, y, x + width, y + height, this.size);
    const finite = [x, y, width, height].every(Number.isFinite);
    if (finite && Math.min(width, height, inside.width, inside.height) > 0) return inside;
    throw new ViewfoldError(
      "input",
      `The box ${x},${y},${width},${height} is empty or outside ` +
        `the ${this.size.width} x ${this.size.height} photo.`,
    );
  }

  /** On whole pixels, so that a small box is copied and not resampled. */
  #around({ x, y, width, height }: Box): Box {
    return spanning(
      Math.floor(x - width * CONTEXT),
      Math.floor(y - height * CONTEXT),
      Math.ceil(x + width * (1 + CONTEXT)),
      Math.ceil(y + height * (1 + CONTEXT)),
      this.size,
    );
  }
}
