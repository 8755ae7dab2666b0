// Writes dist/: the static site, which is also the npm package.

import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import {
  bundleText,
  COMMON,
  generated,
  inlined,
  linked,
  readBuilds,
  readSamples,
  supply,
} from "./generated.mjs";
import { dist, root, runPackage } from "./run.mjs";
import { buildWasm, digest, filesIn } from "./wasm.mjs";

const ENTRIES = {
  viewfold: "www/library/default.ts",
  "viewfold-lite": "www/library/lite.ts",
  "viewfold-element": "www/element/index.ts",
  page: "www/page/index.ts",
  embed: "www/page/embed.ts",
};

const write = (name, content) => writeFileSync(join(dist, name), content);

/** Returns the scripts that the element needs before it can run. */
async function writeScripts(builds) {
  const { metafile } = await build({
    ...COMMON,
    entryPoints: ENTRIES,
    outdir: dist,
    format: "esm",
    splitting: true,
    chunkNames: "part-[hash]",
    metafile: true,
    plugins: [supply(generated(builds, linked))],
  });
  return metafile.outputs["dist/viewfold-element.js"].imports
    .filter(({ kind }) => kind === "import-statement")
    .map(({ path }) => basename(path));
}

/** Starts every download that the first answer needs at once, and not one after another. */
function preloads(scripts, builds) {
  const { wasm, worker } = builds.default;
  const fetched = [wasm.file, worker.file, `samples/${readSamples().photos[0].file}`];
  return [
    ...scripts.map((name) => `<link rel="modulepreload" href="${name}">`),
    ...fetched.map((name) => `<link rel="preload" href="${name}" as="fetch" crossorigin>`),
  ].join("\n");
}

/** The page with everything inside it. */
async function standalone(html, style, builds) {
  const plugins = [supply(generated(builds, inlined))];
  const script = await bundleText("www/page/standalone.ts", { format: "esm", plugins });
  return html.replace(
    /<!-- files -->.*<!-- \/files -->/s,
    () => `<style>${style}</style><script type="module">${script}</script>`,
  );
}

/** Call it when dist/ holds what the page needs offline, and no more. */
async function writeServiceWorker() {
  const files = filesIn(dist);
  const version = digest(...files.map((name) => readFileSync(join(dist, name))));
  const release = `export const version = "${version}", files = ${JSON.stringify(files)};`;
  const plugins = [supply({ release })];
  write("service-worker.js", await bundleText("www/worker/service-worker.ts", { plugins }));
}

export async function buildSite(options) {
  const builds = await readBuilds(await buildWasm(options));
  rmSync(dist, { recursive: true, force: true });
  const scripts = await writeScripts(builds);
  for (const { file, bytes } of Object.values(builds).flatMap(Object.values)) write(file, bytes);
  cpSync(join(root, "www/samples"), join(dist, "samples"), { recursive: true });
  cpSync(join(root, "www/page/embed.html"), join(dist, "embed.html"));
  const html = readFileSync(join(root, "index.html"), "utf8");
  const style = await bundleText("www/page/page.css");
  write("page.css", style);
  write("index.html", html.replace("<!-- /files -->", preloads(scripts, builds)));
  await writeServiceWorker();
  write("viewfold-standalone.html", await standalone(html, style, builds));
  runPackage("typescript/bin/tsc", ["--project", "tsconfig.types.json"]);
}
