// Photos for the tests, all made from the page's samples.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import sharp from "sharp";
import { readSamples } from "../../pkg-scripts/lib/generated.mjs";
import { root } from "../../pkg-scripts/lib/run.mjs";
import { scratch } from "./command.mjs";

export const samples = readSamples();

export const samplePath = ({ file }) => join(root, "www/samples", file);

/** The photo that the page answers on load. Its object faces to one side. */
export const PHOTO = samplePath(samples.photos[0]);

export const folder = scratch();

/** Writes bytes, or what a sharp pipeline makes, and returns the path. */
export async function keep(name, content) {
  const path = join(folder, name);
  writeFileSync(path, content.toBuffer ? await content.toBuffer() : content);
  return path;
}

export async function pixels(image) {
  const { data, info } = await sharp(image)
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height };
}

export function plain(width, height, background = "#8a9") {
  return sharp({ create: { width, height, channels: 3, background } });
}

/** `image` stored as a camera would with this EXIF orientation, so that it is shown as it was. */
export function oriented(image, orientation) {
  // Each is the inverse of what a viewer does. sharp mirrors before it rotates.
  const mirrored = [2, 4, 5, 7].includes(orientation);
  const angle = [0, 0, 180, 180, 270, 270, 90, 90][orientation - 1];
  return sharp(image)
    .flop(mirrored)
    .rotate(angle)
    .withMetadata({ orientation })
    .jpeg({ quality: 92 });
}

/** A 32-bit BMP, stored top row first. */
export async function bmp(image) {
  const { data, width, height } = await pixels(await sharp(image).toBuffer());
  const header = Buffer.alloc(54);
  header.write("BM");
  const fields = {
    2: 54 + data.length,
    10: 54,
    14: 40,
    18: width,
    22: -height,
    26: 1 | (32 << 16),
  };
  for (const [offset, value] of Object.entries(fields)) header.writeInt32LE(value, Number(offset));
  for (let at = 0; at < data.length; at += 4) [data[at], data[at + 2]] = [data[at + 2], data[at]];
  return Buffer.concat([header, data]);
}

/** A tiny PNG whose header says that it is `side` pixels square. */
export async function boastfulPng(side) {
  const png = await plain(8, 8).png().toBuffer();
  png.writeUInt32BE(side, 16);
  png.writeUInt32BE(side, 20);
  png.writeUInt32BE(crc32(png.subarray(12, 29)), 29);
  return png;
}

/** HEIC's container around pixels that nothing decodes: an AVIF with its brands and codec renamed. */
export async function heic() {
  const avif = (await plain(64, 48).avif({ effort: 0 }).toBuffer()).toString("latin1");
  const renamed = avif.replaceAll("avif", "heic").replace("av01", "hvc1").replace("av1C", "hvcC");
  return Buffer.from(renamed, "latin1");
}
