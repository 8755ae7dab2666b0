/** A decoded photo, and the few of its pixels that each question needs. */

import { carry, spanning, whole } from "../shared/box.js";
import { isBitmap, type Portable } from "../shared/contract.js";
import { ViewfoldError } from "../shared/error.js";
import type { Box, Pixels, Size } from "../shared/prediction.js";
import { checkSize, decode } from "./decode.js";

/** No canvas here is larger than this; phones refuse large ones, and wasm memory never shrinks. */
const MOST_PIXELS = 1280 * 1024;
const LONGEST_SIDE = 4096;

/** An answer depends on the box grown by this share of its size on each side, and on no more. */
const CONTEXT = 0.25;

/** Pixels for the recogniser, with the caller's box in their coordinates. */
export interface View {
  pixels: Pixels;
  box: Box | undefined;
  /** Takes a box in these pixels back to the full photo. */
  restore(box: Box): Box;
}

/** The factor, at most 1, that makes `size` fit a canvas no longer than `side`. */
function fit({ width, height }: Size, side = LONGEST_SIDE): number {
  return Math.min(1, Math.sqrt(MOST_PIXELS / (width * height)), side / Math.max(width, height));
}

function render(source: CanvasImageSource, area: Box, side?: number) {
  const scale = fit(area, side);
  const width = Math.max(1, Math.round(area.width * scale));
  const height = Math.max(1, Math.round(area.height * scale));
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!context) throw new ViewfoldError("input", "The browser has no memory left for this photo.");
  context.imageSmoothingQuality = "high";
  context.drawImage(source, area.x, area.y, area.width, area.height, 0, 0, width, height);
  return context;
}

function read(context: OffscreenCanvasRenderingContext2D): ImageData {
  return context.getImageData(0, 0, context.canvas.width, context.canvas.height);
}

function toImageData({ data, width, height }: Pixels): ImageData {
  return new ImageData(new Uint8ClampedArray(data.buffer as ArrayBuffer), width, height);
}

export class Photo {
  readonly size: Size;
  /** Only a photo too large to pass whole stays a bitmap. */
  readonly #full: ImageBitmap | undefined;
  /** All of a small photo, untouched, or once it is needed a shrunk copy of a large one. */
  #overview: Pixels | undefined;

  static async open(source: Portable): Promise<Photo> {
    const decoded = source instanceof Blob ? await decode(source) : source;
    try {
      checkSize(decoded);
    } catch (error) {
      if (isBitmap(decoded)) decoded.close();
      throw error;
    }
    // Node has no canvas, and a buffer of the wrong length goes on to the recogniser's refusal.
    const shrinkable =
      !isBitmap(decoded) &&
      typeof OffscreenCanvas !== "undefined" &&
      fit(decoded) < 1 &&
      decoded.data.length === decoded.width * decoded.height * 4;
    return new Photo(shrinkable ? await createImageBitmap(toImageData(decoded)) : decoded);
  }

  private constructor(source: ImageBitmap | Pixels) {
    this.size = { width: source.width, height: source.height };
    if (!isBitmap(source)) {
      this.#overview = source;
    } else if (fit(source) < 1) {
      this.#full = source;
    } else {
      this.#overview = read(render(source, whole(source)));
      source.close();
    }
  }

  /** What the recogniser must see to answer about `box`, or about the whole photo. */
  view(box?: Box): View {
    if (!this.#full) return { pixels: this.#whole(), box, restore: (found) => found };
    const inside = box && this.#clip(box);
    const area = inside ? this.#around(inside) : whole(this.size);
    const pixels = inside ? read(render(this.#full, area)) : this.#whole();
    return {
      pixels,
      box: inside && carry(inside, area, whole(pixels)),
      restore: (found) => carry(found, whole(pixels), area),
    };
  }

  preview(side: number): ImageBitmap {
    const pixels = this.#whole();
    const canvas = new OffscreenCanvas(pixels.width, pixels.height);
    canvas.getContext("2d", { willReadFrequently: true })?.putImageData(toImageData(pixels), 0, 0);
    const fitted = fit(pixels, side) < 1 ? render(canvas, whole(pixels), side).canvas : canvas;
    return fitted.transferToImageBitmap();
  }

  free(): void {
    this.#full?.close();
  }

  #whole(): Pixels {
    this.#overview ??= read(render(this.#full as ImageBitmap, whole(this.size)));
    return this.#overview;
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
