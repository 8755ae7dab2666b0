import type { Box, Size } from "./prediction.js";

export function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

export function whole({ width, height }: Size): Box {
  return { x: 0, y: 0, width, height };
}

/** The box with these two opposite corners, in either order, cut to fit in `bounds`. */
export function spanning(x0: number, y0: number, x1: number, y1: number, bounds: Size): Box {
  const x = clamp(Math.min(x0, x1), 0, bounds.width);
  const y = clamp(Math.min(y0, y1), 0, bounds.height);
  return {
    x,
    y,
    width: clamp(Math.max(x0, x1), 0, bounds.width) - x,
    height: clamp(Math.max(y0, y1), 0, bounds.height) - y,
  };
}

/** Where `box` lands when the area `from` is stretched onto the area `to`. */
export function carry(box: Box, from: Box, to: Box): Box {
  const across = to.width / from.width;
  const down = to.height / from.height;
  return {
    x: to.x + (box.x - from.x) * across,
    y: to.y + (box.y - from.y) * down,
    width: box.width * across,
    height: box.height * down,
  };
}
