/** One photo of a batch: its answer, and its place in the gallery. */

import type { Context } from "../../element/context.js";
import { button, h } from "../../element/dom.js";
import { drawScene } from "../../element/draw/scene.js";
import type { NamedFile } from "../../element/intake.js";
import { degrees, what } from "../../element/words.js";
import { within } from "../../library/lifetime.js";
import { ViewfoldError } from "../../shared/error.js";
import type { Row } from "./table.js";

const FRAME = { width: 200, height: 150 };

export interface Tile {
  row: Row;
  element: HTMLElement;
}

/** A file that cannot be used gives a tile that says why. Any other failure is thrown. */
export async function makeTile(
  context: Context,
  { name, file }: NamedFile,
  batch: AbortSignal,
  onPick: () => void,
): Promise<Tile> {
  const { channel, handle: model } = await context.model.get();
  const life = within(batch);
  const options = { signal: life.signal };
  const label = h("span", { class: "faint", title: name }, name);
  try {
    const photo = channel.handle(life.signal);
    const size = await channel.call("open", { as: photo, photo: file }, options);
    const { prediction } = await channel.call("predict", { model, photo }, options);
    const preview = await channel.call("preview", { photo, side: FRAME.width }, options);
    const canvas = Object.assign(h("canvas"), FRAME);
    const drawing = canvas.getContext("2d") as CanvasRenderingContext2D;
    drawScene(drawing, { preview, size, prediction }, FRAME, context.accent);
    preview.close();
    const { azimuth } = prediction;
    const words = azimuth === null ? what(prediction) : `${what(prediction)}, ${degrees(azimuth)}`;
    const tile = button(canvas, onPick, { part: "tile" });
    tile.append(h("b", {}, words), label);
    context.emit(prediction);
    return { row: { image: name, ...prediction }, element: h("li", {}, tile) };
  } catch (thrown) {
    if (!(thrown instanceof ViewfoldError) || thrown.code !== "input") throw thrown;
    const element = h("li", { class: "failed" }, h("p", {}, thrown.message), label);
    return { row: { image: name, error: thrown.message }, element };
  } finally {
    life.abort();
  }
}
