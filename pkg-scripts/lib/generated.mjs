// The `built:` modules that www/built.d.ts declares, and the esbuild settings common to all bundles.

import { readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { build } from "esbuild";
import { root } from "./run.mjs";
import { digest } from "./wasm.mjs";

const MEDIA_TYPES = {
  ".jpg": "image/jpeg",
  ".png": "image/png",
  ".txt": "text/plain",
  ".wasm": "application/wasm",
  ".webp": "image/webp",
};

export const COMMON = {
  absWorkingDir: root,
  bundle: true,
  minify: true,
  target: ["es2022", "safari16.4"],
  logLevel: "warning",
};

/** One entry and all that it imports, as text. */
export async function bundleText(entry, options) {
  const { outputFiles } = await build({
    ...COMMON,
    entryPoints: [entry],
    write: false,
    ...options,
  });
  return outputFiles[0].text;
}

/** Supplies each of `modules` as `built:NAME`, and a style sheet that a script imports as its text. */
export function supply(modules) {
  return {
    name: "built",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^built:/ }, ({ path }) => ({ path: path.slice(6), namespace: "built" }));
      onLoad({ filter: /./, namespace: "built" }, ({ path }) => ({ contents: modules[path] }));
      onLoad({ filter: /\.css$/ }, async ({ path }) => ({
        contents: await bundleText(path),
        loader: "text",
      }));
    },
  };
}

/** Code for the URL of a file beside the script, in the one form that bundlers follow. */
export function linked(name) {
  return `new URL(${JSON.stringify(`./${name}`)}, import.meta.url)`;
}

/** Code for a URL that holds the file itself. */
export function inlined(name, bytes) {
  return `new URL("data:${MEDIA_TYPES[extname(name)]};base64,${bytes.toString("base64")}")`;
}

/**
 * Each build's `wasm` and `worker`, as `{ file, bytes }`. The worker is fetched and not imported,
 * so it is named as text, which no bundler or server rewrites.
 */
export async function readBuilds(built) {
  const asset = (stem, extension, bytes) => ({
    file: `${stem}-${digest(bytes)}${extension}`,
    bytes,
  });
  const builds = {};
  for (const [name, { wasm, glue, worker }] of Object.entries(built)) {
    const plugins = [supply({ bindings: readFileSync(glue, "utf8") })];
    const source = await bundleText(worker, { format: "iife", plugins });
    builds[name] = {
      wasm: asset(name, ".wasm", readFileSync(wasm)),
      worker: asset(`${name}-worker`, ".txt", Buffer.from(source)),
    };
  }
  return builds;
}

export function readSamples() {
  return JSON.parse(readFileSync(join(root, "www/samples/samples.json"), "utf8"));
}

/** The modules for the library and the element. `address` is `linked` or `inlined`. */
export function generated(builds, address) {
  const modules = {};
  const asset = ({ file, bytes }) =>
    `{ url: () => ${address(file, bytes)}, bytes: ${bytes.length} }`;
  for (const [name, { wasm, worker }] of Object.entries(builds)) {
    modules[name] = `export default { wasm: ${asset(wasm)}, worker: ${asset(worker)} };`;
  }
  const samples = JSON.stringify(readSamples()).replace(/"file":"(.+?)"/g, (_, file) => {
    return `url: ${address(`samples/${file}`, readFileSync(join(root, "www/samples", file)))}`;
  });
  modules.samples = `export default () => (${samples});`;
  return modules;
}
