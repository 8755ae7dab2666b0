// The ways that a site is hosted, and the ways that hosting goes wrong.

import assert from "node:assert/strict";
import { appendFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { dist } from "../../pkg-scripts/lib/run.mjs";
import { ELEMENT, host, next, saved, upload, visit } from "../support/browser.mjs";
import { assertSameAnswer, examples, predict, scratch } from "../support/command.mjs";
import { PHOTO } from "../support/photos.mjs";

const DEMO = "<viewfold-demo></viewfold-demo>";
const [expected] = await predict(PHOTO);

/** The first answer, and the part that is downloaded later. */
async function assertWorks(page) {
  assertSameAnswer(await next(page), expected);
  assertSameAnswer(await upload(page, [PHOTO, PHOTO]), expected, "the gallery");
}

test("under a sub-path, with .wasm sent as text", async (t) => {
  const intercept = (request, response) => {
    if (!request.url.startsWith("/a/b/")) return Boolean(response.writeHead(404).end());
    request.url = request.url.slice("/a/b".length);
    if (request.url.endsWith(".wasm")) response.setHeader("content-type", "text/plain");
  };
  await assertWorks(await visit(t, `${await host(t, { intercept })}a/b/`));
});

test("from another origin, under the documented Content-Security-Policy", async (t) => {
  const scripts = await host(t, { headers: { "access-control-allow-origin": "*" } });
  const [documented] = examples("docs/embedding.md", "http");
  const policy = documented
    .replace(/^.*?:/, "")
    .replaceAll("https://example.com/viewfold/", scripts)
    .replace(/\s+/g, " ");
  const open = async (policy) => {
    const headers = { "content-security-policy": `default-src 'none'; ${policy}` };
    const html = ELEMENT.replace('"/', `"${scripts}`) + DEMO;
    const inPage = () => {
      globalThis.violations = [];
      addEventListener("securitypolicyviolation", (event) => violations.push(event.blockedURI));
    };
    return visit(t, await host(t, { html, headers, folder: scratch() }), { inPage });
  };
  assert.doesNotMatch(policy, /'unsafe-/);
  const page = await open(policy);
  await page.locator("[part=sample] img[src]").first().waitFor();
  assert.ok((await saved(page, "Save PNG")).length > 0);
  await assertWorks(page);
  const violations = await page.evaluate(() => violations.filter((url) => !url.endsWith(".json")));
  assert.deepEqual(violations, []);

  const stricter = {
    "script-src must allow 'wasm-unsafe-eval'": policy.replace("'wasm-unsafe-eval'", ""),
    "worker-src must allow blob:": policy.replace("blob:", "'self'"),
    [`connect-src must allow ${new URL(scripts).origin}`]: policy.replace(
      /connect-src [^;]*/,
      "connect-src 'self'",
    ),
    "require-trusted-types-for": `require-trusted-types-for 'script'; ${policy}`,
  };
  for (const [message, policy] of Object.entries(stricter)) {
    await t.test(`a stricter one is named: ${message.split(" ")[0]}`, async () => {
      const page = await open(policy);
      assert.equal((await next(page)).code, "blocked");
      assert.ok((await page.getByRole("alert").innerText()).includes(message));
    });
  }
});

test("a failed, cut-off or damaged download gets a message and a retry", async (t) => {
  const faults = [
    [/503/, (response) => response.writeHead(503).end()],
    [
      /Could not load/,
      (response, wasm) => response.write(wasm.subarray(0, 9999), () => response.destroy()),
    ],
    [/9999 bytes arrived/, (response, wasm) => response.end(wasm.subarray(0, 9999))],
    [/damaged/, (response, wasm) => response.end(wasm.fill(0, 0, 64))],
  ];
  let asked = 0;
  const intercept = ({ url }, response) => {
    const fault = url.endsWith(".wasm") && faults[asked++];
    if (!fault) return false;
    // A retry must get past a bad copy in the browser's cache.
    response.setHeader("cache-control", "max-age=3600");
    fault[1](response, readFileSync(join(dist, url)));
    return true;
  };
  const page = await visit(t, await host(t, { html: ELEMENT + DEMO, intercept }));
  for (const [message] of faults) {
    assert.equal((await next(page)).code, "download");
    assert.match(await page.getByRole("alert").innerText(), message);
    await page.getByRole("button", { name: "Try again" }).click();
  }
  assertSameAnswer(await next(page), expected);

  await t.test("and so does a worker that has stopped", async () => {
    await page.workers()[0].evaluate(() => {
      globalThis.createImageBitmap = () => {
        throw new WebAssembly.RuntimeError("unreachable");
      };
    });
    assert.equal((await upload(page, PHOTO)).code, "closed");
    await page.getByRole("button", { name: "Try again" }).click();
    assertSameAnswer(await next(page), expected);
  });
});

test("a browser without SIMD gets a message, and no wasm", async (t) => {
  // Such a browser finds any module with a 0xfd instruction invalid.
  const inPage = () => {
    const { validate } = WebAssembly;
    WebAssembly.validate = (bytes) => !bytes.includes(0xfd) && validate(bytes);
  };
  const page = await visit(t, await host(t, { html: ELEMENT + DEMO }), { inPage });
  assert.equal((await next(page)).code, "unsupported");
  assert.match(await page.getByRole("alert").innerText(), /SIMD.*Safari 16\.4/);
  assert.ok(!page.asked.some((url) => url.endsWith(".wasm")));
});

test("the single file works from a disk, on its own", async (t) => {
  const file = join(scratch(), "viewfold.html");
  cpSync(join(dist, "viewfold-standalone.html"), file);
  const page = await visit(t, pathToFileURL(file).href, { offline: true });
  await assertWorks(page);
  assert.deepEqual(
    page.asked.filter((url) => !/^(blob|data):/.test(url)),
    [page.url()],
  );
});

test("the page works offline after a visit, and picks up a new release", async (t) => {
  const folder = scratch();
  cpSync(dist, folder, { recursive: true });
  let online = true;
  const intercept = (_, response) => !online && Boolean(response.destroy());
  const page = await visit(t, await host(t, { folder, intercept }), { serviceWorkers: "allow" });
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  const [cache] = await page.evaluate(() => caches.keys());

  online = false;
  await page.reload();
  await assertWorks(page);

  appendFileSync(join(folder, "index.html"), "<p>Second release</p>");
  const worker = readFileSync(join(folder, "service-worker.js"), "utf8");
  writeFileSync(
    join(folder, "service-worker.js"),
    worker.replace(cache.split(" ").pop(), "second"),
  );
  online = true;
  await page.reload();
  await page.getByText("Second release").waitFor();
  // A request that meets the old worker as it stops holds the new one back for minutes.
  await next(page);
  await page.waitForLoadState("networkidle");
  // The browser's own check for a new service worker comes some seconds after the page has loaded.
  await page.evaluate(async () => (await navigator.serviceWorker.ready).update().then(() => {}));
  await page.evaluate(async (old) => {
    while (await caches.has(old)) await new Promise((resolve) => setTimeout(resolve, 20));
  }, cache);

  online = false;
  await page.reload();
  await page.getByText("Second release").waitFor();
  assertSameAnswer(await next(page), expected);
});
