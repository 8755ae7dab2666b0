// The npm package, installed outside the checkout.

import assert from "node:assert/strict";
import { cpSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import * as vite from "vite";
import webpack from "webpack";
import { root, tools } from "../../pkg-scripts/lib/run.mjs";
import { host, next, upload, visit } from "../support/browser.mjs";
import { assertSameAnswer, execute, predict, scratch } from "../support/command.mjs";
import { PHOTO, pixels } from "../support/photos.mjs";
import { publishToGit } from "../support/repository.mjs";

const [expected] = await predict(PHOTO);
const [lite] = await predict("--model", "lite", PHOTO);
const { data, width, height } = await pixels(PHOTO);

// A git install builds the package, which finds this checkout's wasm up to date.
const env = { ...process.env, VIEWFOLD_TOOLS: tools };
const node = (cwd, ...args) => execute(process.execPath, args, { cwd, env });
const npm = (cwd, ...args) =>
  execute("npm", args, { cwd, env, shell: process.platform === "win32" });

/** A new project with `files` in it and the package installed. */
async function project(specifier, files) {
  const folder = scratch();
  const all = { "package.json": '{ "type": "module" }', "photo.rgba": data, ...files };
  for (const [name, content] of Object.entries(all)) writeFileSync(join(folder, name), content);
  await npm(folder, "install", "--prefer-offline", specifier);
  return folder;
}

const IN_NODE = `
  import { readFileSync } from "node:fs";
  import * as full from "viewfold";
  import * as lite from "viewfold/lite";
  import "viewfold/element";
  const photo = { data: readFileSync("photo.rgba"), width: ${width}, height: ${height} };
  const answers = [];
  for (const { load } of [full, lite]) answers.push(await (await load()).predict(photo));
  console.log(JSON.stringify(answers));`;

const IN_BROWSER = `
  import "viewfold/element";
  import * as full from "viewfold";
  import * as lite from "viewfold/lite";
  globalThis.ask = async (url) => {
    const photo = await (await fetch(url)).blob();
    return Promise.all([full, lite].map(async ({ load }) => (await load()).predict(photo)));
  };`;

const TYPED = `
  import { load, type Prediction, ViewfoldError } from "viewfold";
  import { load as loadLite } from "viewfold/lite";
  import "viewfold/element";
  const answer: Prediction = await (await load({ model: "a.vfm" })).predict(new Blob());
  // @ts-expect-error: an azimuth may be null.
  answer.azimuth.toFixed();
  // @ts-expect-error: a string is no photo.
  (await loadLite()).predict("photo.jpg");
  document.createElement("viewfold-demo").addEventListener("viewfold-error", ({ detail }) => {
    const error: ViewfoldError = detail;
    console.log(error.code);
  });`;

function assertBothModels([first, second]) {
  assertSameAnswer(first, expected, "default");
  assertSameAnswer(second, lite, "lite");
}

const page = (script) =>
  `<!doctype html><script type="module" src="${script}"></script><viewfold-demo></viewfold-demo>`;

async function assertWorks(t, url) {
  const site = await visit(t, url);
  assertSameAnswer(await next(site), expected);
  assertBothModels(await site.evaluate(() => ask("/photo.jpg")));
  assertSameAnswer(await upload(site, [PHOTO, PHOTO]), expected, "the gallery");
}

test("installed from a packed file", async (t) => {
  const packed = scratch();
  await npm(root, "pack", "--ignore-scripts", "--pack-destination", packed);
  const folder = await project(join(packed, readdirSync(packed)[0]), {
    "node.js": IN_NODE,
    "typed.ts": TYPED,
    "index.html": page("/src/index.js"),
    "main.js": IN_BROWSER,
  });
  cpSync(join(folder, "main.js"), join(folder, "src/index.js"));
  cpSync(PHOTO, join(folder, "public/photo.jpg"));

  await t.test("it runs in Node, where the element imports without throwing", async () => {
    assertBothModels(JSON.parse((await node(folder, "node.js")).stdout));
  });

  await t.test("its types hold", async () => {
    const tsc = join(root, "node_modules/typescript/bin/tsc");
    const checking = node(folder, tsc, "--strict", "--noEmit", "--module", "nodenext", "typed.ts");
    assert.equal((await checking.catch((error) => error)).stdout, "");
  });

  await t.test("Vite serves it, and renders with it on the server", async (t) => {
    const server = await vite.createServer({
      root: folder,
      logLevel: "error",
      server: { host: "127.0.0.1", port: 0 },
    });
    t.after(() => server.close());
    await server.listen();
    await assertWorks(t, server.resolvedUrls.local[0]);
    await server.ssrLoadModule("/src/index.js");
  });

  await t.test("Vite builds it", async (t) => {
    await vite.build({ root: folder, logLevel: "error", build: { outDir: "built" } });
    await assertWorks(t, await host(t, { folder: join(folder, "built") }));
  });

  await t.test("webpack builds it with no configuration", async (t) => {
    const dist = join(folder, "dist");
    // These are the defaults of a run from within the project.
    const stats = await promisify(webpack)({
      mode: "production",
      context: folder,
      output: { path: dist },
    });
    assert.deepEqual(stats.toJson("errors-only").errors, []);
    cpSync(PHOTO, join(dist, "photo.jpg"));
    const html = page("main.js").replace('type="module"', "defer");
    await assertWorks(t, await host(t, { folder: dist, html }));
  });
});

test("installed from a git URL", async () => {
  const folder = await project(`git+${await publishToGit()}`, { "node.js": IN_NODE });
  assertBothModels(JSON.parse((await node(folder, "node.js")).stdout));
});
