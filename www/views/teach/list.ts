/** The list of taught objects: rename, remove with undo, export and import. */

import { coalesce } from "../../element/coalesce.js";
import type { Context } from "../../element/context.js";
import { button, h, save } from "../../element/dom.js";
import type { Model } from "../../library/engine.js";
import { ViewfoldError } from "../../shared/error.js";
import type { Card } from "../../shared/verbs/teach.js";
import { coverage, coverageWords } from "./coverage.js";
import { shelf } from "./shelf.js";
import type { Kept } from "./storage.js";

const UNSAVED =
  "This browser's storage is full or blocked, so what you teach lasts only until the page closes. " +
  "Export it to keep it.";

const sameBytes = (a: Uint8Array, b: Uint8Array) =>
  a.length === b.length && a.every((byte, at) => byte === b[at]);

/** Puts the taught objects of a model in the tools' worker on the shelf. Gives how many were new. */
export async function importFrom({ channel, handle }: Model): Promise<number> {
  const [cards, kept] = await Promise.all([
    channel.call("taught", { model: handle }),
    shelf.list(),
  ]);
  if (cards.length === 0) throw new ViewfoldError("input", "That model has no taught objects.");
  const fresh = cards.filter((card) => !kept.some(({ bytes }) => sameBytes(bytes, card.bytes)));
  await shelf.put(...fresh);
  return fresh.length;
}

/** On a canvas, which needs nothing of a Content-Security-Policy. */
function portrait(card: Card): HTMLCanvasElement {
  const canvas = h("canvas", { "aria-hidden": "true" });
  createImageBitmap(new Blob([card.portrait])).then(
    (bitmap) => {
      Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
      canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(bitmap);
    },
    // The name and the ring say enough.
    () => {},
  );
  return canvas;
}

export function objectList(context: Context, tools: () => Promise<Model>, choose: () => void) {
  const attempt = (action: () => Promise<unknown>) => () =>
    action().catch((thrown) => context.fail(thrown));
  const removed: Kept[] = [];

  const exportAll = attempt(async () => {
    const { channel, handle } = await context.model.get();
    save("taught.vfm", new Blob([await channel.call("bytes", { model: handle })]));
  });
  const restore = attempt(async () => shelf.put(...removed.splice(-1)));

  const rows = h("ul", { "aria-label": "Taught objects" });
  const warning = h("p", { class: "warning", role: "alert" });
  const none = h("p", { class: "faint" }, "None yet. They are kept in this browser.");
  const [undoText, undo] = [h("span", { role: "status" }), button("Undo", restore)];
  const exporter = button("Export", exportAll);
  const actions = h(
    "div",
    { class: "buttons" },
    exporter,
    button("Import", choose),
    undoText,
    undo,
  );
  const element = h(
    "div",
    { class: "shelf" },
    h("p", {}, "Your objects"),
    warning,
    rows,
    none,
    actions,
  );

  function row(object: Kept): HTMLElement {
    const name = h("input", {
      type: "text",
      maxlength: "80",
      "aria-label": `Name of ${object.name}`,
    });
    name.value = object.name;
    const rename = async () => {
      const input = { object: object.bytes, name: name.value };
      name.value = object.name;
      await shelf.put({ ...object, ...(await (await tools()).channel.call("rename", input)) });
    };
    name.addEventListener("change", attempt(rename));
    const remove = async () => {
      await shelf.remove(object);
      removed.push(object);
      await refresh();
      undo.hidden = false;
      undo.focus();
    };
    const fault = shelf.faults.get(object.id);
    const note = h(
      "span",
      { class: "faint" },
      fault ? `Not in use: ${fault}` : coverageWords(object),
    );
    const remover = button("Remove", attempt(remove), { "aria-label": `Remove ${object.name}` });
    return h("li", {}, portrait(object), h("div", {}, name, note), coverage(object), remover);
  }

  const refresh = coalesce(async () => {
    const objects = await shelf.list();
    rows.replaceChildren(...objects.map(row));
    none.hidden = objects.length > 0;
    exporter.disabled = objects.length === 0;
    exporter.classList.toggle("primary", shelf.unsaved.size > 0);
    warning.textContent = shelf.unsaved.size > 0 ? UNSAVED : "";
    undoText.textContent = removed.length > 0 ? `Removed ${removed.at(-1)?.name}.` : "";
    undo.hidden = removed.length === 0;
  });

  const changed = () => {
    context.useModel();
    refresh();
    // Only the model can say whether it takes an object. Its failure to load is shown where it is used.
    context.model.get().then(
      () => (shelf.faults.size > 0 ? refresh() : undefined),
      () => {},
    );
  };
  shelf.addEventListener("change", changed, { signal: context.lifetime });
  refresh();
  return element;
}
