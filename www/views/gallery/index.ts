/** Many photos at once. */

import { coalesce } from "../../element/coalesce.js";
import { adopt, button, h, save } from "../../element/dom.js";
import type { NamedFile } from "../../element/intake.js";
import type { MakeView } from "../../element/views.js";
import { within } from "../../library/lifetime.js";
import { ViewfoldError } from "../../shared/error.js";
import css from "./gallery.css";
import { type Row, toCsv, toJsonLines } from "./table.js";
import { makeTile, type Tile } from "./tile.js";

/** Each thumbnail holds about 120 KB. */
const MOST_PHOTOS = 2000;

const byText = new Intl.Collator(undefined, { numeric: true }).compare;

/** Photos with no answer come last in every order but by name. */
const ORDERS: Record<string, (a: Row, b: Row) => number> = {
  name: (a, b) => byText(a.image, b.image),
  angle: (a, b) => (a.azimuth ?? 360) - (b.azimuth ?? 360),
  category: (a, b) =>
    Number(!a.category) - Number(!b.category) || byText(a.category ?? "", b.category ?? ""),
  confidence: (a, b) => (b.confidence ?? -1) - (a.confidence ?? -1),
};

const gallery: MakeView = (context, tabs, intake) => {
  const tiles: Tile[] = [];
  let waiting: NamedFile[] = [];
  let batch = within(context.lifetime);

  const list = h("ul", { class: "tiles" });
  const count = h("p", { class: "faint" });
  const order = h(
    "select",
    { part: "select" },
    ...Object.keys(ORDERS).map((key) => new Option(key)),
  );
  const compare = (a: Tile, b: Tile) => ORDERS[order.value]?.(a.row, b.row) ?? 0;
  const rows = () => tiles.map(({ row }) => row);
  const actions = [
    button("Export CSV", () => save("viewfold.csv", toCsv(rows()))),
    button("Export JSON", () => save("viewfold.jsonl", toJsonLines(rows()))),
    button("Clear", clear),
  ];

  function tally(): void {
    const total = tiles.length + waiting.length;
    const failed = tiles.filter(({ row }) => row.error).length;
    count.textContent = total
      ? `${tiles.length} of ${total} done${failed ? `, ${failed} unreadable` : ""}`
      : "Choose or drop several photos, or a folder.";
    for (const action of actions) action.disabled = total === 0;
    if (total && waiting.length === 0) context.notice.announce(`${count.textContent}.`);
  }

  function clear(): void {
    batch.abort();
    batch = within(context.lifetime);
    waiting = [];
    tiles.length = 0;
    list.replaceChildren();
    tally();
  }

  /** Moves no other tile, so that the one in focus keeps it. */
  function insert(tile: Tile): void {
    const after = tiles.findLastIndex((other) => compare(other, tile) <= 0) + 1;
    list.insertBefore(tile.element, tiles[after]?.element ?? null);
    tiles.splice(after, 0, tile);
  }

  function enlarge({ name, file }: NamedFile): void {
    tabs.show("photo");
    tabs.bar.querySelector("button")?.focus();
    context.subject.show({ source: file, title: name });
  }

  const work: () => Promise<void> = coalesce(async () => {
    const { signal } = batch;
    try {
      while (waiting[0]) {
        const photo = waiting[0];
        const tile = await makeTile(context, photo, signal, () => enlarge(photo));
        signal.throwIfAborted();
        insert(tile);
        waiting.shift();
        tally();
      }
    } catch (thrown) {
      if (!signal.aborted) context.fail(thrown, work);
    }
  });

  function receive(files: NamedFile[]): void {
    const total = tiles.length + waiting.length + files.length;
    if (total > MOST_PHOTOS) {
      const limit = `That makes ${total} photos, and the gallery holds ${MOST_PHOTOS}.`;
      throw new ViewfoldError("input", `${limit} The command line has no such limit.`);
    }
    context.notice.clear();
    waiting.push(...files.toSorted((a, b) => byText(a.name, b.name)));
    tally();
    work();
  }

  order.addEventListener("change", () =>
    list.replaceChildren(...tiles.sort(compare).map(({ element }) => element)),
  );
  adopt(context.root, css);
  tally();
  const photos = button("Add photos", () => intake.choose("photos"), { class: "primary" });
  const folder = button("Add a folder", () => intake.choose("folder"));
  const controls = h(
    "div",
    {},
    count,
    h("label", {}, "Sort by ", order),
    photos,
    folder,
    ...actions,
  );
  return { element: h("div", { class: "gallery", part: "gallery" }, controls, list), receive };
};

export default gallery;
