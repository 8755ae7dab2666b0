/** From a file's bytes to an upright bitmap, or to the reason why not. */

import { limits } from "built:bindings";
import { imageDimensionsFromStream } from "image-dimensions";
import { ViewfoldError } from "../shared/error.js";
import type { Size } from "../shared/prediction.js";

/** How far into a file its size is looked for; a JPEG may put megabytes of metadata first. */
const HEADER_BYTES = 16 << 20;

const FEWEST_REDUCED_PIXELS = 960 * 640;

interface Header extends Size {
  type: string;
}

/** Throws if a photo of this size is more than the recogniser takes. */
export function checkSize({ width, height }: Size): void {
  const { pixels } = limits();
  if (width * height > pixels) {
    throw new ViewfoldError(
      "input",
      `This photo is ${width} x ${height} pixels, and the limit is ${pixels / 1e6} megapixels. ` +
        "Use a smaller copy.",
    );
  }
}

/** `image-dimensions` knows every format that we take but this one. */
async function bmpHeader(file: Blob): Promise<Header | undefined> {
  const bytes = new DataView(await file.slice(0, 26).arrayBuffer());
  if (bytes.byteLength < 26 || bytes.getUint16(0) !== 0x424d) return undefined;
  // These are the lengths of the Windows headers, which hold the size as two 32-bit numbers.
  if (![40, 52, 56, 108, 124].includes(bytes.getUint32(14, true))) return undefined;
  const height = Math.abs(bytes.getInt32(22, true));
  return { type: "bmp", width: bytes.getInt32(18, true), height };
}

function whyUndecodable(header: Header | undefined): string {
  if (!header) {
    return "This file is not a picture that can be read. Use JPEG, PNG, WebP, AVIF, GIF or BMP.";
  }
  if (header.type === "heic") {
    return (
      "This is a HEIC photo, which this browser cannot decode. " +
      "Export it as JPEG, or open this page in Safari 17 or later."
    );
  }
  return `This ${header.type.toUpperCase()} file could not be decoded. It may be cut short or damaged.`;
}

/** Reads the format and size from the content, and refuses a photo that is too large. */
export async function inspect(file: Blob): Promise<Header | undefined> {
  if (typeof createImageBitmap === "undefined") {
    throw new ViewfoldError(
      "input",
      "Node has no image decoder: pass { data, width, height }, as sharp gives.",
    );
  }
  if (file.size === 0) throw new ViewfoldError("input", "This file is empty.");
  const header =
    (await bmpHeader(file)) ??
    (await imageDimensionsFromStream(file.slice(0, HEADER_BYTES).stream()));
  if (header) checkSize(header);
  return header;
}

export function decode(file: Blob, header: Header | undefined): Promise<ImageBitmap> {
  return createImageBitmap(file).catch(() => {
    throw new ViewfoldError("input", whyUndecodable(header));
  });
}

/**
 * A large JPEG at a half, a quarter or an eighth of its size, which takes about half the time of
 * decoding it whole, with the upright size of the whole. Nothing if there is no such short cut.
 */
export async function decodeReduced(
  file: Blob,
  header: Header | undefined,
): Promise<{ frame: VideoFrame; size: Size } | undefined> {
  // A frame without `rotation` would lose the EXIF orientation.
  const able = typeof ImageDecoder !== "undefined" && "rotation" in VideoFrame.prototype;
  if (!able || header?.type !== "jpeg") return undefined;
  const { width, height } = header;
  const divisor = [8, 4, 2].find((by) => (width / by) * (height / by) >= FEWEST_REDUCED_PIXELS);
  if (!divisor) return undefined;
  const decoder = new ImageDecoder({
    type: "image/jpeg",
    data: await file.arrayBuffer(),
    desiredWidth: Math.ceil(width / divisor),
    desiredHeight: Math.ceil(height / divisor),
  });
  try {
    const { image: frame } = await decoder.decode();
    const turned = frame.displayWidth > frame.displayHeight !== width > height;
    return { frame, size: turned ? { width: height, height: width } : { width, height } };
  } catch {
    throw new ViewfoldError("input", whyUndecodable(header));
  } finally {
    decoder.close();
  }
}
