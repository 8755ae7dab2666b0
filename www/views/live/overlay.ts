/** The answer, drawn on a clear canvas over the video. Both are flipped together for a mirror. */

import { h } from "../../element/dom.js";
import { contain, drawDirection, groundUnder } from "../../element/draw/scene.js";
import { atEnd } from "../../library/lifetime.js";
import { carry, whole } from "../../shared/box.js";
import type { Prediction, Size } from "../../shared/prediction.js";

export class Overlay {
  readonly canvas = h("canvas", { "aria-hidden": "true" });
  /** Kept up to date here, since reading it for each frame would force a layout. */
  #frame: Size = { width: 0, height: 0 };

  constructor(lifetime: AbortSignal) {
    const sizes = new ResizeObserver(([entry]) => {
      if (entry) this.#frame = entry.contentRect;
    });
    sizes.observe(this.canvas);
    atEnd(lifetime, () => sizes.disconnect());
  }

  clear(): void {
    this.canvas.width = 0;
  }

  draw(prediction: Prediction, video: Size, accent: string): void {
    const [{ canvas }, frame, density] = [this, this.#frame, Math.min(devicePixelRatio, 2)];
    const [width, height] = [Math.round(frame.width * density), Math.round(frame.height * density)];
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const context = canvas.getContext("2d");
    if (!context) return;
    context.setTransform(density, 0, 0, density, 0, 0);
    context.clearRect(0, 0, frame.width, frame.height);
    if (prediction.category === null) return;
    const box = carry(prediction.box, whole(video), contain(video, frame));
    for (const [strokeStyle, lineWidth] of [
      ["#0005", 3],
      ["#fff", 1],
    ] as const) {
      Object.assign(context, { strokeStyle, lineWidth });
      context.strokeRect(box.x, box.y, box.width, box.height);
    }
    context.fillStyle = accent;
    drawDirection(context, groundUnder(box, prediction.elevation, frame), prediction);
  }
}
