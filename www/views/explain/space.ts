/** The style space, to turn by pointer or by keyboard. */

import { h, svg } from "../../element/dom.js";
import { degrees } from "../../element/words.js";
import { clamp } from "../../shared/box.js";
import type { Point, StylePlot } from "../../shared/verbs/explain.js";

/** The unit ball's radius, in a frame of 200 by 200. */
const RADIUS = 92;
const RADIANS_A_PIXEL = 0.01;
const RADIANS_A_KEY = 0.15;
/** More names than this would hide the plot that they explain. */
const MOST_NAMED = 24;

const KEYS: Record<string, [across: number, down: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Steps of the golden angle keep any number of hues apart, and lightness parts the near ones. */
const colour = (category: number) =>
  `oklch(${[62, 76, 52][category % 3]}% 0.15 ${(250 + category * 137.5) % 360})`;

/** `view` is where on the curve the winning projector lies. */
export function styleSpace({ categories, points, curve }: StylePlot, view: number): HTMLElement {
  const dots = points.map(([category]) =>
    svg("circle", { fill: colour(category) }, svg("title", {}, categories[category] ?? "")),
  );
  const loop = svg("polygon", { class: "curve" });
  const beads = curve.map((_, at) => svg("circle", { class: at === view ? "bead won" : "bead" }));
  const label = svg("text", { "text-anchor": "middle" }, degrees((360 * view) / curve.length));
  const frame = {
    viewBox: "-100 -100 200 200",
    tabindex: "0",
    role: "application",
    "aria-label": "The style space, with the photo's curve. Arrows turn it.",
  };
  const plot = svg("svg", frame, ...dots, loop, ...beads, label);
  let [yaw, pitch] = [0.5, 0.35];

  /** On the screen, and how much nearness enlarges it. */
  const seen = ([x, y, z]: Point): Point => {
    const [across, away] = [
      x * Math.cos(yaw) + z * Math.sin(yaw),
      z * Math.cos(yaw) - x * Math.sin(yaw),
    ];
    const up = y * Math.cos(pitch) - away * Math.sin(pitch);
    const near = y * Math.sin(pitch) + away * Math.cos(pitch);
    return [across * RADIUS, -up * RADIUS, 1 + 0.4 * near];
  };
  const place = (circle: Element | undefined, point: Point, size: number) => {
    const [cx, cy, scale] = seen(point);
    for (const [name, value] of Object.entries({ cx, cy, r: size * scale })) {
      circle?.setAttribute(name, value.toFixed(2));
    }
  };
  const turn = (across: number, down: number) => {
    yaw += across;
    pitch = clamp(pitch + down, -Math.PI / 2, Math.PI / 2);
    for (const [at, [, point]] of points.entries()) place(dots[at], point, 1.9);
    for (const [at, point] of curve.entries()) place(beads[at], point, at === view ? 3.2 : 0.9);
    loop.setAttribute("points", curve.map((point) => seen(point).slice(0, 2)).join(" "));
    const [x, y] = seen(curve[view] ?? [0, 0, 0]);
    label.setAttribute("transform", `translate(${clamp(x, -88, 88)} ${y < -80 ? y + 12 : y - 6})`);
  };

  plot.addEventListener("pointerdown", (start) => {
    let last = start;
    plot.setPointerCapture(start.pointerId);
    plot.onpointermove = (event) => {
      if (event.pointerId !== start.pointerId) return;
      const [across, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
      turn(across * RADIANS_A_PIXEL, down * RADIANS_A_PIXEL);
      last = event;
    };
  });
  plot.addEventListener("lostpointercapture", () => {
    plot.onpointermove = null;
  });
  plot.addEventListener("keydown", (event) => {
    const step = KEYS[event.key];
    if (!step) return;
    event.preventDefault();
    turn(step[0] * RADIANS_A_KEY, step[1] * RADIANS_A_KEY);
  });
  turn(0, 0);

  const names = categories.length > MOST_NAMED ? [] : categories;
  const legend = names.map((name, category) => {
    const swatch = h("i");
    swatch.style.background = colour(category);
    return h("li", {}, swatch, name);
  });
  return h("div", { class: "space" }, plot, h("ul", {}, ...legend));
}
