/** Shapes that lie on the ground around an object, as path data for a canvas or for SVG. */

import type { Prediction } from "../../shared/prediction.js";

/** A disc on the ground as the camera sees it, in the units of the drawing. */
export interface Disc {
  x: number;
  y: number;
  radius: number;
  /** Degrees; 90 is from straight above. */
  elevation: number;
}

type Point = [x: number, y: number];

const RADIANS = Math.PI / 180;

/** In radii. It sets how much larger the near side looks than the far one. */
const CAMERA_DISTANCE = 6;

/** In radii: the ring's inner edge, and its least thickness. At its peak it reaches the rim. */
const INNER = 0.78;
const THINNEST = 0.024;

/** A peak under this many times chance is drawn thin, so that doubt does not fill the ring. */
const FULL_PEAK = 5;

/** Half of the arrow, as distances ahead and aside in radii. */
const ARROW: Point[] = [
  [-0.12, 0.075],
  [0.42, 0.075],
  [0.4, 0.21],
  [0.75, 0],
];

/** Where a point lands that is `ahead` radii along `azimuth` and `aside` radii across it. */
export function project(disc: Disc, azimuth: number, ahead: number, aside = 0): Point {
  const [sin, cos] = [Math.sin(azimuth * RADIANS), Math.cos(azimuth * RADIANS)];
  const right = aside * cos - ahead * sin;
  const near = ahead * cos + aside * sin;
  const tilt = disc.elevation * RADIANS;
  const scale = disc.radius / (1 - (near * Math.cos(tilt)) / CAMERA_DISTANCE);
  return [disc.x + right * scale, disc.y + near * Math.sin(tilt) * scale];
}

const polygon = (points: Point[]) => `M${points.join("L")}Z`;

/** A band whose thickness in each direction is that direction's probability. */
export function ring(disc: Disc, azimuths: Prediction["azimuths"]): string {
  const peak = Math.max(FULL_PEAK / azimuths.length, ...azimuths.map((bin) => bin.probability));
  const outer = azimuths.map(({ azimuth, probability }) =>
    project(disc, azimuth, INNER + THINNEST + ((1 - INNER - THINNEST) * probability) / peak),
  );
  const inner = azimuths.map(({ azimuth }) => project(disc, azimuth, INNER));
  return polygon(outer) + polygon(inner.reverse());
}

export function arrow(disc: Disc, azimuth: number): string {
  const half = (side: number) =>
    ARROW.map(([ahead, aside]) => project(disc, azimuth, ahead, aside * side));
  return polygon([...half(1), ...half(-1).reverse().slice(1)]);
}

/** A mark across the ring. */
export function tick(disc: Disc, azimuth: number): string {
  return `M${project(disc, azimuth, INNER - 0.08)}L${project(disc, azimuth, 1.04)}`;
}
