/** A photo with its answer on it: on the stage, in the gallery and in a saved picture. */

import { carry, clamp, whole } from "../../shared/box.js";
import type { Box, Hog, Prediction, Size } from "../../shared/prediction.js";
import { arrow, type Disc, project, ring } from "./ground.js";
import { drawHog } from "./hog.js";

export interface Scene {
  /** The photo, at any scale. */
  preview: CanvasImageSource;
  /** Its full size, which boxes refer to. */
  size: Size;
  prediction: Prediction;
  hog?: Hog | undefined;
}

/** Degrees. Seen edge on, the ring would be a line, so it is drawn from at least this high. */
const LOWEST_ELEVATION = 17;

/** The largest area of the photo's shape in the middle of `frame`. */
export function contain(photo: Size, frame: Size): Box {
  const scale = Math.min(frame.width / photo.width, frame.height / photo.height);
  const [width, height] = [photo.width * scale, photo.height * scale];
  return { x: (frame.width - width) / 2, y: (frame.height - height) / 2, width, height };
}

/** The ground under the object in `box`, moved as far as it takes to stay inside `frame`. */
export function groundUnder(box: Box, estimate: number | null, frame: Size): Disc {
  const elevation = clamp(estimate ?? 0, LOWEST_ELEVATION, 70);
  const unit = { x: 0, y: 0, radius: 1, elevation };
  const [[, below], [, above]] = [project(unit, 0, 1), project(unit, 180, 1)];
  const largest = Math.min(frame.width * 0.46, (frame.height * 0.9) / (below - above));
  const radius = clamp(box.width * 0.62, frame.width * 0.14, largest);
  const [aside, beneath] = [radius * 1.05, radius * below + frame.height * 0.015];
  const y = box.y + box.height - Math.min(radius * below * 0.15, box.height / 2);
  return {
    x: clamp(box.x + box.width / 2, aside, frame.width - aside),
    y: clamp(y, -radius * above, frame.height - beneath),
    radius,
    elevation,
  };
}

export function drawDirection(
  context: CanvasRenderingContext2D,
  disc: Disc,
  prediction: Prediction,
) {
  if (prediction.azimuth === null) return;
  const band = new Path2D(ring(disc, prediction.azimuths));
  const pointer = new Path2D(arrow(disc, prediction.azimuth));
  const rim = clamp(disc.radius / 100, 0.6, 2.2);
  context.lineJoin = "round";
  // A dark edge and then a light one, so that the shapes stand out on an object of any colour.
  for (const [colour, width] of [
    ["#0003", 3.5],
    ["#fff", 1.4],
  ] as const) {
    context.strokeStyle = colour;
    context.lineWidth = rim * width;
    context.stroke(band);
    context.lineWidth *= 1.4;
    context.stroke(pointer);
  }
  context.fill(band);
  context.fill(pointer);
}

/** Draws `scene` to fit `frame`, in the colour `accent`. Returns where the photo lies. */
export function drawScene(
  context: CanvasRenderingContext2D,
  { preview, size, prediction, hog }: Scene,
  frame: Size,
  accent: string,
): Box {
  const area = contain(size, frame);
  const place = (box: Box) => carry(box, whole(size), area);
  context.save();
  // The recogniser sees transparency as white, so the user does too.
  context.fillStyle = "#fff";
  context.fillRect(area.x + 0.5, area.y + 0.5, area.width - 1, area.height - 1);
  context.imageSmoothingQuality = "high";
  context.drawImage(preview, area.x, area.y, area.width, area.height);
  if (hog) drawHog(context, hog, place(hog.box));
  context.fillStyle = accent;
  drawDirection(
    context,
    groundUnder(place(prediction.box), prediction.elevation, frame),
    prediction,
  );
  context.restore();
  return area;
}
