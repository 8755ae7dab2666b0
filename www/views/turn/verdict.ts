/** A turn as a picture, seen from above with the camera at the bottom, and in words. */

import { h, svg } from "../../element/dom.js";
import type { Turn } from "../../shared/turn.js";

/** Where the side that faced the camera is after a turn of `degrees`. */
function at(degrees: number, radius: number): string {
  const angle = (degrees * Math.PI) / 180;
  return `${-radius * Math.sin(angle)},${radius * Math.cos(angle)}`;
}

function arc(from: number, to: number, radius: number): string {
  const flags = `${Number(Math.abs(to - from) > 180)} ${Number(to > from)}`;
  return `${at(from, radius)}A${radius} ${radius} 0 ${flags} ${at(to, radius)}`;
}

function gauge({ turn, uncertainty }: Turn): SVGElement {
  const shapes = [svg("circle", { r: "44" })];
  if (turn !== null) {
    const doubt = Math.min(uncertainty ?? 0, 179.9);
    shapes.push(
      svg("path", { class: "doubt", d: `M0 0L${arc(turn - doubt, turn + doubt, 44)}z` }),
      svg("path", { class: "start", d: `M0 0L${at(0, 44)}` }),
      svg("path", { class: "needle", d: `M0 0L${at(turn, 44)}M${arc(0, turn, 50)}` }),
    );
  }
  return svg(
    "svg",
    { class: "dial", viewBox: "-54 -54 108 108", "aria-hidden": "true" },
    ...shapes,
  );
}

/** The headline and the line under it. */
export function words({ turn, uncertainty, message = "", category }: Turn): [string, string] {
  if (turn === null)
    return ["No turn to give", `${message.replace(/^./, (c) => c.toUpperCase())}.`];
  const size = Math.round(Math.abs(turn));
  const way =
    size === 0 ? "No turn" : `${turn > 0 ? "Clockwise" : "Anticlockwise"}, seen from above`;
  const help = category === undefined ? "" : `, with the projectors for “${category}”`;
  return [`Turned ${size}°\u00a0±\u00a0${Math.ceil(uncertainty ?? 0)}°`, `${way}${help}.`];
}

export function verdict(answer: Turn): Element[] {
  const [headline, detail] = words(answer);
  const { matches = [], clusters = [], flow = [] } = answer.drawing ?? {};
  const counts = `${matches.length} matches in ${clusters.length} clusters, ${flow.length} patches followed`;
  const lines = [h("p", { class: "what" }, headline), h("p", {}, detail)];
  if (answer.turn !== null) lines.push(h("p", { class: "faint" }, counts));
  return [gauge(answer), h("div", {}, ...lines)];
}
