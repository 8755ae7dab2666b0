// The built library in Node.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import sharp from "sharp";
import { load, ViewfoldError } from "viewfold";
import { load as loadLite } from "viewfold/lite";
import { root } from "../../pkg-scripts/lib/run.mjs";
import { assertSameAnswer, predict } from "../support/command.mjs";
import { keep, PHOTO, pixels } from "../support/photos.mjs";

const LITE = join(root, "models/lite.vfm");
const png = await keep("photo.png", sharp(PHOTO).png());
const photo = await pixels(png);
const viewfold = await load();
after(() => viewfold.close());

const refused = (call, code, message) =>
  assert.rejects(call, (error) => {
    assert.ok(error instanceof ViewfoldError);
    assert.equal(error.code, code);
    assert.match(error.message, message);
    return true;
  });

test("the same pixels get the command line's prediction", async () => {
  const [expected] = await predict(png);
  const answer = await viewfold.predict(photo);
  assertSameAnswer(answer, expected);
  assert.ok(Math.abs(answer.confidence - expected.confidence) < 0.02);
  assert.deepEqual(
    answer.categories.map(({ category }) => category).sort(),
    viewfold.categories.toSorted(),
  );
  assert.equal(answer.azimuths.length, 72);
  assert.equal(photo.data.length, photo.width * photo.height * 4, "the caller keeps the pixels");
});

test("a box and a category are obeyed", async () => {
  const box = { x: 10, y: 20, width: 120, height: 90 };
  const answer = await viewfold.predict(photo, { box, category: "sofa" });
  assert.deepEqual([answer.box, answer.category], [box, "sofa"]);
  assertSameAnswer(answer, (await predict("--box", "10,20,120,90", "--category", "sofa", png))[0]);
});

test("a model loads from a path, a URL or bytes", async () => {
  const embedded = await loadLite();
  const expected = await embedded.predict(photo);
  embedded.close();
  const bytes = readFileSync(LITE);
  for (const model of [LITE, pathToFileURL(LITE), bytes, new Blob([bytes])]) {
    const loaded = await load({ model });
    assert.deepEqual(await loaded.predict(photo), expected);
    loaded.close();
  }
});

test("a model that is missing, cut short or foreign is refused", async () => {
  await refused(load({ model: "nowhere.vfm" }), "download", /nowhere\.vfm/);
  await refused(load({ model: readFileSync(LITE).subarray(0, 5000) }), "model", /model/i);
  await refused(load({ model: PHOTO }), "model", /model/i);
});

test("bad input is refused, and the next photo works", async () => {
  const cases = [
    [{ ...photo, data: photo.data.subarray(4) }, {}, new RegExp(photo.data.length - 4)],
    [{ ...photo, data: [1, 2, 3] }, {}, /Uint8Array/],
    [{ ...photo, width: 1.5 }, {}, /whole numbers/],
    [{ data: new Uint8Array(4), width: 20_000, height: 20_000 }, {}, /250 megapixels/],
    ["photo.jpg", {}, /must be/],
    [new Blob([readFileSync(PHOTO)]), {}, /Node has no image decoder/],
    [photo, { category: "unicorn" }, /unicorn/],
    [photo, { depth: { data: new Uint16Array(5), width: 4, height: 4 } }, /depth map.* 5 /],
    [photo, { box: { x: 0, y: 0, width: -5, height: 5 } }, /box/i],
    [photo, { box: [1, 2, 300, 300] }, /x, y, width, height/],
    [photo, { box: { x: 0.1, y: 0.1, width: 0.8, height: 0.8 } }, /in pixels/],
  ];
  await refused(load("mine.vfm"), "input", /as an option/);
  await refused(viewfold.teach("folder", { category: "x" }), "input", /list of photos/);
  for (const [source, options, message] of cases) {
    await refused(viewfold.predict(source, options), "input", message);
  }
  assert.notEqual((await viewfold.predict(photo)).category, null);
});

test("an aborted call rejects with the reason, and leaves the others be", async () => {
  const controller = new AbortController();
  const calls = [{}, { signal: controller.signal }, {}].map((options) =>
    viewfold.predict(photo, options),
  );
  controller.abort("no longer wanted");
  const [first, aborted, last] = await Promise.allSettled(calls);
  assert.equal(aborted.reason, "no longer wanted");
  assert.deepEqual(last, first);
  await assert.rejects(
    load({ signal: controller.signal }),
    (reason) => reason === "no longer wanted",
  );
});

test("closing rejects its own calls and no one else's", async () => {
  const other = await load();
  const pending = other.predict(photo);
  other.close();
  await refused(pending, "closed", /closed/);
  await refused(other.predict(photo), "closed", /closed/);
  assert.notEqual((await viewfold.predict(photo)).category, null);
});
