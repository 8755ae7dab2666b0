/** The flat figures: a HOG, the projectors' energies and the descriptor. */

import { h, svg } from "../../element/dom.js";
import { drawHog } from "../../element/draw/hog.js";
import { contain, type Scene } from "../../element/draw/scene.js";
import { percent } from "../../element/words.js";
import { carry, whole } from "../../shared/box.js";
import type { Hog } from "../../shared/prediction.js";
import type { Explanation } from "../../shared/verbs/explain.js";

const PICTURE = { width: 720, height: 480 };

/** A HOG in the shape of its box, over that part of the photo if there is a `scene`. */
export function hogPicture(hog: Hog, label: string, scene?: Scene): HTMLCanvasElement {
  const canvas = Object.assign(h("canvas", { role: "img", "aria-label": label }), PICTURE);
  const context = canvas.getContext("2d");
  if (!context) return canvas;
  const area = contain(hog.box, PICTURE);
  context.rect(area.x, area.y, area.width, area.height);
  context.clip();
  context.fillStyle = scene ? "#fff" : "#444";
  context.fill();
  if (scene) {
    const photo = carry(whole(scene.size), hog.box, area);
    context.drawImage(scene.preview, photo.x, photo.y, photo.width, photo.height);
  }
  drawHog(context, hog, area);
  return canvas;
}

/** A row of cells for each row of projectors. A projector of all views is a bar. */
export function energyMap({ projectors, winner }: Explanation, label: string): HTMLElement {
  const all = projectors.flatMap(({ energies }) => energies);
  const [least, most] = [Math.min(...all), Math.max(...all)];
  const rows = projectors.flatMap(({ name, energies }, row) => {
    const cells = energies.map((energy, column) => {
      const cell = h("i", { title: `${name}: ${percent(energy)}` });
      const strength = most > least ? (energy - least) / (most - least) : 1;
      cell.style.setProperty("--strength", `${4 + 96 * strength}%`);
      if (energies.length === 1) cell.style.flex = `0 0 ${100 * energy}%`;
      cell.classList.toggle("won", row === winner[0] && column === winner[1]);
      return cell;
    });
    return [h("span", {}, name), h("div", {}, ...cells)];
  });
  const sides = ["front", "left", "rear", "right"].map((side) => h("span", {}, side));
  const axis = all.length > projectors.length ? [h("span"), h("p", {}, ...sides)] : [];
  return h("div", { class: "energies", role: "img", "aria-label": label }, ...rows, ...axis);
}

/** The descriptor and its reconstruction, value by value. */
export function traces({ descriptor, reconstruction }: Explanation): Element {
  const both = [...descriptor, ...reconstruction];
  const [least, most] = [Math.min(...both), Math.max(...both)];
  const line = (values: number[], kind: string) =>
    svg("polyline", {
      class: kind,
      points: values.map((value, at) => `${at},${(most - value) / (most - least || 1)}`).join(" "),
    });
  const frame = {
    class: "traces",
    viewBox: `0 -0.03 ${Math.max(descriptor.length - 1, 1)} 1.06`,
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": "The descriptor and its reconstruction",
  };
  return svg("svg", frame, line(descriptor, "whole"), line(reconstruction, "kept"));
}
