// The examples in the docs for embedding and for JavaScript, as they are written.

import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../pkg-scripts/lib/run.mjs";
import { host, next, visit } from "../support/browser.mjs";
import { assertSameAnswer, examples, execute, predict, scratch } from "../support/command.mjs";
import { PHOTO } from "../support/photos.mjs";

const [expected] = await predict(PHOTO);
const intercept = ({ url }, response) =>
  url === "/photo.jpg" && Boolean(response.end(readFileSync(PHOTO)));

/** Each script prints a category and an azimuth. */
function assertPrinted(text, example) {
  const category = example.match(/category: "(\w+)"/)?.[1] ?? expected.category;
  assert.match(text.trim(), new RegExp(`^${category} \\d+(\\.\\d+)?$`));
}

test("docs/embedding.md", async (t) => {
  for (const example of examples("docs/embedding.md", "html")) {
    const html = example.replaceAll("https://example.com/viewfold/", "/");
    const page = await visit(t, await host(t, { html, intercept }));
    assertSameAnswer(await next(page.frames().at(-1)), expected, example);
    if (example.includes("<output>"))
      assertPrinted(await page.locator("output").innerText(), example);
  }
});

test("docs/javascript.md in a browser", async (t) => {
  const imports = { viewfold: "/viewfold.js", "viewfold/lite": "/viewfold-lite.js" };
  const inPage = () => {
    console.log = (...words) => events.push(words.join(" "));
  };
  for (const example of examples("docs/javascript.md", "js")) {
    const html = `<script type="importmap">${JSON.stringify({ imports })}</script>
      <script type="module">${example}</script>`;
    assertPrinted(
      await next(await visit(t, await host(t, { html, intercept }), { inPage })),
      example,
    );
  }
});

test("docs/javascript.md in Node", async () => {
  const cwd = scratch();
  cpSync(PHOTO, join(cwd, "photo.jpg"));
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(root, join(cwd, "node_modules/viewfold"), "junction");
  symlinkSync(join(root, "node_modules/sharp"), join(cwd, "node_modules/sharp"), "junction");
  for (const example of examples("docs/javascript.md", "mjs")) {
    writeFileSync(join(cwd, "example.mjs"), example);
    assertPrinted((await execute(process.execPath, ["example.mjs"], { cwd })).stdout, example);
  }
});
