/** One of the two photos, with what was followed in it drawn on top. */

import { button, h, svg } from "../../element/dom.js";
import type { Size } from "../../shared/prediction.js";
import type { TurnDrawing, TurnLink } from "../../shared/turn.js";

export type Side = "first" | "second";

/** A pane's size in the sheet that is drawn over both, and the gap between the two. turn.css has the same proportions. */
const PANE = { width: 480, height: 400, gap: 8 };

export class Pane {
  readonly #canvas = h("canvas", { role: "img" });
  readonly #name = h("span", { class: "faint" });
  readonly #side: Side;
  readonly picture = h("div", { class: "pane" }, this.#canvas);
  readonly caption: HTMLElement;
  #size: Size = PANE;

  constructor(side: Side, choose: () => void) {
    this.#side = side;
    this.caption = h("div", { class: "caption" }, button(`Choose ${side}`, choose), this.#name);
    this.#canvas.setAttribute("aria-label", `The ${side} photo`);
  }

  /** Takes `preview`, a small copy of a photo of this `size`. Without them the pane is emptied. */
  show(name: string, preview?: ImageBitmap, size: Size = PANE): void {
    this.#size = size;
    this.#name.textContent = name;
    Object.assign(this.#canvas, { width: preview?.width ?? 1, height: preview?.height ?? 1 });
    if (preview) this.#canvas.getContext("2d")?.drawImage(preview, 0, 0);
    preview?.close();
  }

  /** A place in the photo, in the sheet. */
  place(link: TurnLink): [number, number] {
    const { width, height } = this.#size;
    const scale = Math.min(PANE.width / width, PANE.height / height);
    const left = this.#side === "first" ? 0 : PANE.width + PANE.gap;
    const [x, y] = link[this.#side];
    return [
      left + PANE.width / 2 + (x - width / 2) * scale,
      PANE.height / 2 + (y - height / 2) * scale,
    ];
  }
}

export const makeSheet = () =>
  svg("svg", { viewBox: `0 0 ${2 * PANE.width + PANE.gap} ${PANE.height}`, "aria-hidden": "true" });

/** More lines than this would hide the photos. */
const MOST_LINES = 40;

/** The shapes of a drawing, in a group for each of its parts. */
export function draw({ matches, clusters, flow }: TurnDrawing, panes: [Pane, Pane]): SVGElement[] {
  const ends = (link: TurnLink) => [panes[0].place(link), panes[1].place(link)] as const;
  const path = (name: string, parts: string[]) => svg("path", { class: name, d: parts.join("") });
  const dots = (links: TurnLink[]) => links.flatMap(ends).map((end) => `M${end}h0`);

  // Shown against the mean, since it is the difference between near and far that tells a turn.
  const moves = flow
    .map(ends)
    .map(([from, to]) => ({ from, x: to[0] - from[0], y: to[1] - from[1] }));
  const mean = (axis: "x" | "y") => moves.reduce((sum, move) => sum + move[axis], 0) / moves.length;
  const [meanX, meanY] = [mean("x"), mean("y")];
  const strokes = moves.map(({ from, x, y }) => `M${from}l${x - meanX},${y - meanY}`);

  const every = Math.ceil(matches.length / MOST_LINES);
  const lines = matches.filter((_, index) => index % every === 0).map(ends);
  const spokes = matches.flatMap((match) => {
    const centre = clusters[match.cluster ?? -1];
    return centre ? panes.map((pane) => `M${pane.place(match)}L${pane.place(centre)}`) : [];
  });
  const centres = clusters.flatMap((cluster, index) =>
    ends(cluster).map(([x, y]) =>
      svg(
        "g",
        { transform: `translate(${x} ${y})`, class: index === 0 ? "anchor" : "centre" },
        svg("circle", { r: "10" }),
        svg("text", { y: "4.5" }, String(index + 1)),
      ),
    ),
  );
  return [
    svg(
      "g",
      { class: "flow" },
      path("halo", strokes),
      path("stroke", strokes),
      path(
        "dot",
        moves.map(({ from }) => `M${from}h0`),
      ),
    ),
    svg(
      "g",
      { class: "matches" },
      path(
        "line",
        lines.map(([from, to]) => `M${from}L${to}`),
      ),
      path("rim", dots(matches)),
      path("dot", dots(matches)),
    ),
    svg("g", { class: "clusters" }, path("halo", spokes), path("stroke", spokes), ...centres),
  ];
}
