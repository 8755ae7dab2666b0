// Films of the page's turning scooter, for Chromium's fake camera and as files.

import sharp from "sharp";
import { keep, samplePath } from "./photos.mjs";

export const scooterAt = (azimuth) =>
  samplePath({ file: `scooter-${String(azimuth).padStart(3, "0")}.jpg` });

/** The azimuths of one turn, from the front. */
export const TURN = Array.from({ length: 24 }, (_, step) => 15 * step);

/** One frame in planar YUV 4:2:0, with BT.601's weights. */
async function planes(image, width, height) {
  const rgb = await sharp(image).resize(width, height).removeAlpha().raw().toBuffer();
  const plane = (step, base, weights) =>
    Uint8Array.from({ length: (width * height) / step ** 2 }, (_, index) => {
      const [x, y] = [index % (width / step), Math.floor(index / (width / step))];
      const at = 3 * step * (y * width + x);
      return weights.reduce((sum, weight, channel) => sum + weight * rgb[at + channel], base + 0.5);
    });
  const luma = plane(1, 16, [0.257, 0.504, 0.098]);
  return [luma, plane(2, 128, [-0.148, -0.291, 0.439]), plane(2, 128, [0.439, -0.368, -0.071])];
}

/** The arguments that make Chromium's camera show `images` over and over. */
export async function fakeCamera(images, framesASecond, [width, height] = [320, 240]) {
  const frames = await Promise.all(images.map((image) => planes(image, width, height)));
  const header = Buffer.from(
    `YUV4MPEG2 W${width} H${height} F${framesASecond}:1 Ip A1:1 C420jpeg\n`,
  );
  const parts = frames.flatMap((frame) => [Buffer.from("FRAME\n"), ...frame]);
  const film = await keep("camera.y4m", Buffer.concat([header, ...parts]));
  return ["--use-fake-device-for-media-stream", `--use-file-for-fake-video-capture=${film}`];
}

/** Has `page` record the scooter's turn as a WebM file, and returns its path. */
export async function turnVideo(page) {
  const bytes = await page.evaluate(async (turn) => {
    const load = async (azimuth) => {
      const response = await fetch(`/samples/scooter-${String(azimuth).padStart(3, "0")}.jpg`);
      return createImageBitmap(await response.blob());
    };
    const canvas = Object.assign(document.createElement("canvas"), { width: 320, height: 240 });
    const context = canvas.getContext("2d");
    const bitmaps = await Promise.all(turn.map(load));
    const recorder = new MediaRecorder(canvas.captureStream(), {
      mimeType: "video/webm;codecs=vp8",
    });
    const recorded = new Promise((resolve) => recorder.addEventListener("dataavailable", resolve));
    recorder.start();
    for (const bitmap of bitmaps) {
      context.drawImage(bitmap, 0, 0, 320, 240);
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
    recorder.stop();
    return [...new Uint8Array(await (await recorded).data.arrayBuffer())];
  }, TURN);
  return keep("turn.webm", Buffer.from(bytes));
}
