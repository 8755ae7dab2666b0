// One Chromium for a test file, and servers and pages that last as long as a test.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, before } from "node:test";
import axe from "axe-core";
import { launchChromium } from "../../pkg-scripts/lib/browsers.mjs";
import { files, serve } from "../../pkg-scripts/lib/serve.mjs";

export const ELEMENT = '<script type="module" src="/viewfold-element.js"></script>';

/** 48 MB, in pages of 64 KB. Every browser test runs with wasm memory capped at this. */
const MOST_WASM_PAGES = Math.floor(48e6 / 65536);

let browser;
before(async () => {
  browser = await launchChromium([`--js-flags=--wasm-max-mem-pages=${MOST_WASM_PAGES}`]);
});
after(() => browser.close());

/**
 * Serves dist/, or `folder`, and returns its address. `html` replaces the front page, and
 * `intercept(request, response)` may change either, or answer and return true.
 */
export async function host(t, { html, folder, headers = {}, intercept } = {}) {
  const rest = files(folder);
  const server = await serve((request, response) => {
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    if (intercept?.(request, response) === true) return;
    if (html === undefined || request.url !== "/") return rest(request, response);
    response.setHeader("content-type", "text/html; charset=utf-8");
    response.end(
      `<!doctype html><html lang="en"><title>Test</title><link rel="icon" href="/samples/samples.json"><main>${html}</main>`,
    );
  });
  t.after(server.close);
  return server.url;
}

/** Runs in every frame: queues the element's events for `next`. */
function record() {
  globalThis.events = [];
  addEventListener("viewfold-result", ({ detail }) => events.push(detail));
  addEventListener("viewfold-error", ({ detail }) =>
    events.push({ code: detail.code, error: detail.message }),
  );
}

/** Runs in every frame: puts `prelude` at the start of each worker. */
function prepend(prelude) {
  const create = URL.createObjectURL;
  URL.createObjectURL = (blob) =>
    create(blob.type === "text/javascript" ? new Blob([prelude, blob], { type: blob.type }) : blob);
}

/**
 * Opens `url` in a fresh profile. `inPage` and `inWorker` are functions to run there first,
 * `browser` replaces the shared one, and the
 * other options are Playwright's. The test fails if the page throws. `page.asked` lists its requests.
 */
export async function visit(t, url, { inPage, inWorker, browser: own, ...options } = {}) {
  const context = await (own ?? browser).newContext({ serviceWorkers: "block", ...options });
  const page = await context.newPage();
  const thrown = [];
  page.asked = [];
  page.setDefaultTimeout(30_000);
  page.on("pageerror", (error) => thrown.push(error));
  context.on("request", (request) => page.asked.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(thrown, []);
  });
  await context.addInitScript(record);
  if (inPage) await context.addInitScript(inPage);
  if (inWorker) await context.addInitScript(prepend, `(${inWorker})();`);
  await page.goto(url);
  return page;
}

/** The element's next event: a Prediction, or `{ code, error }`. */
export async function next(page) {
  await page.waitForFunction(() => events.length > 0, undefined, { polling: 10 });
  return page.evaluate(() => events.shift());
}

/** The first event that `test` accepts. Those before it are dropped, and an error is thrown. */
export async function until(page, test) {
  for (;;) {
    const event = await next(page);
    if (test(event)) return event;
    assert.equal(event.error, undefined);
  }
}

/** Chooses files in the element, and returns the next event. */
export async function upload(page, paths) {
  await page.locator("viewfold-demo input[type=file]").setInputFiles(paths);
  return next(page);
}

/** Presses a button, and returns the file that it saves. */
export async function saved(page, name) {
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name }).click();
  return readFile(await (await download).path());
}

/** Loads the library in the page as `viewfold`. Returns a function that predicts on a file. */
export async function library(page, entry = "/viewfold.js") {
  await page.evaluate(async (url) => {
    globalThis.viewfold = await (await import(url)).load();
    globalThis.settle = (call) => call.catch(({ code, message }) => ({ code, error: message }));
  }, entry);
  return async (path, options) =>
    page.evaluate(
      ([text, options]) =>
        settle(viewfold.predict(new Blob([Uint8Array.fromBase64(text)]), options)),
      [await readFile(path, "base64"), options],
    );
}

export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => axe.run({ resultTypes: ["violations"] }));
  const found = violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html)}`);
  assert.deepEqual(found, []);
}
