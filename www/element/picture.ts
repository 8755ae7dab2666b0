/** The annotated picture, as a PNG to save or to copy. */

import { carry, whole } from "../shared/box.js";
import { h } from "./dom.js";
import { contain, drawScene } from "./draw/scene.js";
import type { Answer } from "./subject.js";
import { describe } from "./words.js";

/** In units of which each is `DENSITY` pixels. */
const LARGEST = { width: 640, height: 640 };
const NARROWEST = 360;
const MARGIN = 14;
const DENSITY = 2;

export function annotated(answer: Answer, accent: string): Promise<Blob> {
  const fitted = contain(answer.size, LARGEST);
  const width = Math.round(Math.max(fitted.width, NARROWEST));
  const height = Math.ceil(fitted.height);
  const { credit } = answer.offer;
  const canvas = h("canvas");
  canvas.width = width * DENSITY;
  canvas.height = (height + (credit ? 58 : 44)) * DENSITY;
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.fillStyle = "#fff";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(DENSITY, DENSITY);

  const area = drawScene(context, answer, { width, height }, accent);
  const box = carry(answer.prediction.box, whole(answer.size), area);
  context.strokeStyle = accent;
  context.strokeRect(box.x, box.y, box.width, box.height);

  const write = (text: string, font: string, baseline: number) => {
    context.font = `${font} system-ui, sans-serif`;
    context.fillText(text, MARGIN, height + baseline, width - 2 * MARGIN);
  };
  context.fillStyle = "#171a1f";
  write(describe(answer.prediction), "600 17px", 28);
  if (credit) write(credit, "10px", 46);

  return new Promise((resolve, reject) =>
    canvas.toBlob((png) => (png ? resolve(png) : reject(new Error("Could not make the picture.")))),
  );
}
