/** The direction as seen from above, with the camera at the bottom. */

import type { Prediction } from "../shared/prediction.js";
import { svg } from "./dom.js";
import { arrow, ring, tick } from "./draw/ground.js";

const DISC = { x: 0, y: 0, radius: 50, elevation: 90 };

const CAMERA = "M-5 59h10v7h-10zM-1.5 59l-2-4h7l-2 4z";

/** `truth` is the true azimuth, where it is known. */
export function dial(prediction?: Prediction, truth?: number): SVGElement {
  const shapes = [svg("circle", { r: "39" }), svg("path", { class: "camera", d: CAMERA })];
  if (prediction && prediction.azimuth !== null) {
    shapes.push(svg("path", { d: ring(DISC, prediction.azimuths) }));
    shapes.push(svg("path", { d: arrow(DISC, prediction.azimuth) }));
  }
  if (truth !== undefined) shapes.push(svg("path", { class: "truth", d: tick(DISC, truth) }));
  const frame = { viewBox: "-54 -54 108 122", "aria-hidden": "true" };
  return svg("svg", { class: "dial", part: "dial", ...frame }, ...shapes);
}
