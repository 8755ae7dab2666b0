/** Which sides of an object have been seen, as a ring from above with the camera at the bottom. */

import { svg } from "../../element/dom.js";
import { arrow, tick } from "../../element/draw/ground.js";
import type { Card } from "../../shared/verbs/teach.js";

const DISC = { x: 0, y: 0, radius: 50, elevation: 90 };

export function coverageWords({ hasAzimuth, covered }: Card): string {
  if (!hasAzimuth) return "no angle";
  return covered.length === 72 ? "all the way round" : `${covered.length * 5}° of 360°`;
}

/** A mark for each direction that is covered, and an arrow at `azimuth`. */
export function coverage(card: Card, azimuth?: number): SVGElement {
  const marks = card.covered.map((direction) => tick(DISC, direction)).join("");
  const shapes = [svg("circle", { r: "33" }), svg("path", { class: "covered", d: marks })];
  if (azimuth !== undefined)
    shapes.push(svg("path", { d: arrow({ ...DISC, radius: 42 }, azimuth) }));
  const label = `Angles covered: ${coverageWords(card)}`;
  const frame = { viewBox: "-54 -54 108 108", role: "img", "aria-label": label };
  return svg("svg", { class: "dial", ...frame }, ...shapes);
}
