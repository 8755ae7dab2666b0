// <viewfold-demo> in someone else's page.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../pkg-scripts/lib/run.mjs";
import { ELEMENT, host, library, next, upload, visit } from "../support/browser.mjs";
import { assertSameAnswer, predict } from "../support/command.mjs";
import { keep, PHOTO, samplePath, samples } from "../support/photos.mjs";

const LITE = join(root, "models/lite.vfm");
const [first, second] = samples.photos.map(({ file }) => `samples/${file}`);
const [expected, other] = await predict(PHOTO, samplePath(samples.photos[1]));
const [lite] = await predict("--model", "lite", PHOTO);

const heavy = (page) => page.asked.filter((url) => /\.(wasm|txt|vfm|jpg|png|webp)$/.test(url));
const set = (page, name, value) =>
  page.locator("viewfold-demo").evaluate((demo, args) => demo.setAttribute(...args), [name, value]);

test("elements load when near, share a worker and a download, and free them", async (t) => {
  const html = `${ELEMENT}<div style="height: 400vh"></div>${"<viewfold-demo compact></viewfold-demo>".repeat(2)}`;
  let finish;
  const intercept = ({ url }, response) => {
    if (!url.endsWith(".wasm")) return false;
    const wasm = readFileSync(join(root, "dist", url));
    response.write(wasm.subarray(0, wasm.length >> 1));
    finish = () => response.end(wasm.subarray(wasm.length >> 1));
    return true;
  };
  const page = await visit(t, await host(t, { html, intercept }), {
    viewport: { width: 400, height: 1200 },
  });
  const demos = page.locator("viewfold-demo");
  await demos.last().locator("input[type=file]").waitFor({ state: "attached" });
  await page.waitForLoadState("networkidle");
  assert.deepEqual([heavy(page), page.workers()], [[], []]);

  await page.keyboard.press("End");
  for (const demo of await demos.all()) {
    await demo.locator("progress[value^='0.49'], progress[value^='0.5']").waitFor();
    assert.match(await demo.locator("[part=progress]").innerText(), /[\d.]+ of [\d.]+ MB/);
  }
  finish();
  assertSameAnswer(await next(page), expected);
  assertSameAnswer(await next(page), expected);
  assert.equal(heavy(page).filter((url) => url.endsWith(".wasm")).length, 1);
  assert.equal(page.workers().length, 1);

  await demos.first().evaluate((demo) => demo.remove());
  await demos.evaluate((demo) => document.body.prepend(demo));
  assertSameAnswer(await demos.evaluate((demo) => demo.prediction), expected, "the moved element");
  assertSameAnswer(await upload(page, PHOTO), expected);
  const closed = new Promise((resolve) => page.workers()[0].once("close", resolve));
  await demos.evaluate((demo) => demo.remove());
  await closed;
});

test("attributes, parts and custom properties", async (t) => {
  const html = `${ELEMENT}
    <style>
      viewfold-demo { --viewfold-accent: rgb(0, 90, 200) }
      viewfold-demo::part(category) { font-size: 50px }
    </style>
    <viewfold-demo src="${second}" samples="${first} ${second}" theme="dark"></viewfold-demo>`;
  const intercept = ({ url }, response) =>
    url === "/own.vfm" && Boolean(response.end(readFileSync(LITE)));
  const page = await visit(t, await host(t, { html, intercept }));
  const style = (part, property) =>
    page
      .locator(`[part~=${part}]`)
      .evaluate((node, name) => getComputedStyle(node)[name], property);

  assertSameAnswer(await next(page), other, "src");
  assert.equal(await page.locator("[part=sample]").count(), 2);
  assert.equal(await style("choose", "backgroundColor"), "rgb(0, 90, 200)");
  assert.equal(await style("category", "fontSize"), "50px");
  assert.equal(await style("frame", "colorScheme"), "dark");
  await set(page, "theme", "light");
  assert.equal(await style("frame", "backgroundColor"), "rgb(255, 255, 255)");

  await set(page, "src", "missing.jpg");
  assert.match((await next(page)).error, /missing\.jpg.*404/);
  await set(page, "src", first);
  assertSameAnswer(await next(page), expected);

  const assertLite = (answer) =>
    assert.ok(Math.abs(answer.confidence - lite.confidence) < 0.05, answer.error);
  for (const model of ["own.vfm", "lite"]) {
    await set(page, "model", model);
    assertLite(await next(page));
  }
  assert.equal((await upload(page, await keep("notes.vfm", "no model"))).code, "model");
  assertLite(await upload(page, PHOTO));
  await set(page, "model", first);
  assert.equal((await next(page)).code, "model");
  assertLite(await upload(page, LITE));

  await set(page, "samples", "none");
  assert.equal(await page.locator("[part=sample]").count(), 0);
  await set(page, "compact", "");
  assert.ok(await page.locator("[part=tools]").isHidden());
});

/** Gives the test the worker's wasm memory, and the handles that it has been told to hold. */
function exposeMemory() {
  globalThis.handles = new Set();
  addEventListener("message", ({ data: { verb, input } }) => {
    if (input.as) handles.add(input.as);
    if (verb === "release") handles.delete(input.handle);
  });
  WebAssembly.Instance = class extends WebAssembly.Instance {
    constructor(...args) {
      super(...args);
      globalThis.memory = this.exports.memory;
    }
  };
}

test("memory is flat", async (t) => {
  const page = await visit(t, await host(t, { html: ELEMENT }), { inWorker: exposeMemory });
  await library(page, "/viewfold-lite.js");
  const devtools = await page.context().newCDPSession(page);
  const measure = async () => {
    for (let pass = 0; pass < 2; pass += 1) await devtools.send("HeapProfiler.collectGarbage");
    const { nodes, jsEventListeners } = await devtools.send("Memory.getDOMCounters");
    const { usedSize } = await devtools.send("Runtime.getHeapUsage");
    const inWorker = () => ({ wasm: memory.buffer.byteLength, handles: handles.size });
    const worker = await page.workers()[0].evaluate(inWorker);
    return { nodes, listeners: jsEventListeners, heap: usedSize, ...worker };
  };
  const assertFlat = async (work, warmUp, count) => {
    await page.evaluate(work, warmUp);
    const before = await measure();
    await page.evaluate(work, count);
    const after = await measure();
    const slack = { nodes: 300, listeners: 50, heap: 500_000, wasm: 0, handles: 0 };
    for (const [key, most] of Object.entries(slack)) {
      assert.ok(
        after[key] - before[key] <= most,
        `${key} grew from ${before[key]} to ${after[key]}`,
      );
    }
  };
  await page.evaluate(async (url) => {
    const bitmap = await createImageBitmap(await (await fetch(url)).blob());
    const context = new OffscreenCanvas(96, 64).getContext("2d");
    context.drawImage(bitmap, 0, 0, 96, 64);
    globalThis.pixels = context.getImageData(0, 0, 96, 64);
    globalThis.file = await context.canvas.convertToBlob();
  }, first);

  await t.test("over 5,000 predictions", () =>
    assertFlat(
      async (count) => {
        const box = { x: 0, y: 0, width: 96, height: 64 };
        for (let done = 0; done < count; done += 1) await viewfold.predict(pixels, { box });
      },
      100,
      5000,
    ),
  );

  await t.test("over 200 elements, each of which answers a photo", () =>
    assertFlat(
      async (count) => {
        for (let done = 0; done < count; done += 1) {
          const demo = document.createElement("viewfold-demo");
          demo.setAttribute("model", "lite");
          demo.setAttribute("samples", "none");
          document.body.append(demo);
          await demo.open(file);
          if (!demo.prediction) throw new Error(events.pop().error);
          demo.remove();
        }
        events.length = 0;
        // A pending announcement holds its element for a moment.
        await new Promise((resolve) => setTimeout(resolve, 300));
      },
      10,
      200,
    ),
  );
});
