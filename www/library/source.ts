/// <reference lib="dom" preserve="true" />

import { isBitmap, type Portable } from "../shared/contract.js";
import { ViewfoldError } from "../shared/error.js";
import type { Pixels } from "../shared/prediction.js";

/** A photo. In Node, only `Pixels`. */
export type Source =
  | Blob
  | HTMLImageElement
  | HTMLCanvasElement
  | HTMLVideoElement
  | OffscreenCanvas
  | ImageBitmap
  | Pixels;

const TAINTED =
  "This picture is tainted: it came from another origin, which has not allowed it to be read. " +
  'Serve it with CORS headers and set crossorigin="anonymous".';

function copyPixels({ data, width, height }: Pixels): Pixels {
  if (!ArrayBuffer.isView(data) || data.BYTES_PER_ELEMENT !== 1) {
    throw new ViewfoldError("input", "`data` must be a Uint8Array or Uint8ClampedArray of RGBA.");
  }
  if (![width, height].every((side) => Number.isInteger(side) && side > 0)) {
    throw new ViewfoldError("input", "`width` and `height` must be whole numbers above zero.");
  }
  return { data: new Uint8Array(data), width, height };
}

async function capture(source: Exclude<Source, Blob | Pixels>): Promise<ImageBitmap> {
  try {
    if ("decode" in source) await source.decode();
    const bitmap = await createImageBitmap(source);
    // Transferring is what fails for a tainted bitmap, so try it where the cause is known.
    return structuredClone(bitmap, { transfer: [bitmap] });
  } catch (thrown) {
    const { name, message } = thrown as Error;
    if (name === "DataCloneError" || name === "SecurityError") {
      throw new ViewfoldError("input", TAINTED);
    }
    throw new ViewfoldError("input", `This source has no picture to read (${message})`);
  }
}

/** Takes the photo as it is now, leaving the caller's object untouched and free to change. */
export async function snapshot(source: Source): Promise<Portable> {
  if (source instanceof Blob) return source;
  const isObject = typeof source === "object" && source !== null;
  if (isObject && "data" in source) return copyPixels(source);
  if (isObject && typeof createImageBitmap !== "undefined") return capture(source);
  throw new ViewfoldError(
    "input",
    "A photo must be RGBA pixels as { data, width, height } or, in a browser, " +
      "a Blob, an img, a canvas, a video or an ImageBitmap. In Node, decode a file first, as with sharp.",
  );
}

/** The parts of a snapshot that can be moved to a worker without copying. */
export function movable(photo: Portable): Transferable[] {
  if (photo instanceof Blob) return [];
  return [isBitmap(photo) ? photo : photo.data.buffer];
}
