// Teaching and tracking through the library, without a browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "../../dist/viewfold.js";
import { angleBetween } from "../support/command.mjs";
import { scooterAt, TURN } from "../support/films.mjs";
import { pixels, samplePath } from "../support/photos.mjs";

test("teach, add, tracker and export", async (t) => {
  const [viewfold, untouched] = [await load(), await load()];
  t.after(() => [viewfold, untouched].map((each) => each.close()));
  const frames = await Promise.all(TURN.map((azimuth) => pixels(scooterAt(azimuth))));
  const cat = await pixels(samplePath({ file: "cat.jpg" }));
  const views = frames.filter((_, index) => index % 2 === 0);

  await assert.rejects(viewfold.teach(views.slice(0, 2), { category: "x" }), { code: "input" });
  await assert.rejects(viewfold.teach(views, {}), /name/);
  const signal = AbortSignal.abort();
  await assert.rejects(viewfold.add(cat, { category: "x", signal }), { name: "AbortError" });
  const [taught] = await Promise.all([
    viewfold.teach(views, { category: "scooter", even: true }),
    viewfold.add(cat, { category: "Tom" }),
  ]);
  assert.equal(Math.round(taught.azimuths[3]), 90);
  assert.deepEqual(viewfold.categories, [...untouched.categories, "scooter", "Tom"]);

  const copy = await load({ model: await viewfold.export() });
  t.after(() => copy.close());
  assert.equal((await copy.predict(cat)).category, "Tom");
  const tracker = copy.tracker();
  for (const [index, frame] of frames.entries()) {
    const { category, azimuth } = await tracker.next(frame, 200 * index);
    assert.ok(category === "scooter" && angleBetween(azimuth, TURN[index]) < 15, `${azimuth}`);
  }
  tracker.close();
  await assert.rejects(tracker.next(cat), { code: "closed" });
});
