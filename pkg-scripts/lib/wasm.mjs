// From the crate to each wasm file and its JavaScript glue.

import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { cargoTarget, output, root, run, tools } from "./run.mjs";
import { installBindgen, installWasmTarget, WASM_TARGET } from "./setup.mjs";

/** Each build's Cargo features and worker. TypeScript imports one as `built:NAME`. */
export const BUILDS = {
  default: { features: "web,default-model", worker: "www/worker/index.ts" },
  lite: { features: "web,lite-model", worker: "www/worker/index.ts" },
  tools: { features: "web,tools", worker: "www/worker/tools.ts" },
};

/** What Rust emits for this target, all of which Safari 16.4 runs. */
const WASM_FEATURES = [
  "simd",
  "bulk-memory",
  "multivalue",
  "mutable-globals",
  "nontrapping-float-to-int",
  "reference-types",
  "sign-ext",
];

/** A short name for some content. */
export function digest(...parts) {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(part);
  return hash.digest("hex").slice(0, 10);
}

/** The files in a folder and below it, relative to it, in order, with forward slashes. */
export function filesIn(folder) {
  return readdirSync(folder, { recursive: true })
    .filter((name) => statSync(join(folder, name)).isFile())
    .map((name) => name.replaceAll("\\", "/"))
    .sort();
}

/** The builds share one output in Cargo's folder, so Cargo alone would redo each every time. */
function fingerprint() {
  const inputs = [
    ...["Cargo.toml", "Cargo.lock", ".cargo/config.toml", "pkg-scripts/lib/wasm.mjs"],
    ...["src", "models"].flatMap((top) => filesIn(join(root, top)).map((name) => `${top}/${name}`)),
  ];
  const contents = inputs.flatMap((name) => [name, readFileSync(join(root, name))]);
  return digest(output("rustc", ["--version"]), ...contents);
}

/** The Cargo arguments that select a build, for compiling or for linting it. */
export function cargoSelection(features) {
  return ["--lib", "--target", WASM_TARGET, "--no-default-features", "--features", features];
}

/** Writes bindings.js and bindings_bg.wasm in `folder`. */
export function compile(features, folder) {
  installWasmTarget();
  const bindgen = installBindgen();
  run("cargo", ["rustc", ...cargoSelection(features), "--crate-type=cdylib", "--profile=wasm"]);
  run(bindgen, [join(cargoTarget(), WASM_TARGET, "wasm/viewfold.wasm"), folder]);
}

/** Resolves once the wasm in `folder` has been optimised into the file `wasm`. */
export function optimise(folder, wasm) {
  const tool = join(root, "node_modules/binaryen/bin/wasm-opt");
  const enabled = WASM_FEATURES.map((feature) => `--enable-${feature}`);
  // Higher levels take three times as long, and the result is no faster and gzips no smaller.
  const args = [join(folder, "bindings_bg.wasm"), "-O1", "--strip-debug", ...enabled, "-o", wasm];
  return promisify(execFile)(process.execPath, [tool, ...args]);
}

/**
 * Brings every build up to date, or with `reuse` only makes those that are missing.
 * Returns, by name, the paths of each one's `wasm`, `glue` and `worker`.
 */
export async function buildWasm({ reuse = false } = {}) {
  const current = fingerprint();
  const built = {};
  const optimising = [];
  for (const [name, { features, worker }] of Object.entries(BUILDS)) {
    const folder = join(tools, "wasm", name);
    const [stamp, wasm] = [join(folder, "fingerprint"), join(folder, "optimised.wasm")];
    if (!existsSync(stamp) || !(reuse || readFileSync(stamp, "utf8") === current)) {
      rmSync(stamp, { force: true });
      compile(features, folder);
      // Both steps use one core, so this one goes on beside the next build.
      optimising.push(optimise(folder, wasm).then(() => writeFileSync(stamp, current)));
    }
    built[name] = { wasm, glue: join(folder, "bindings.js"), worker: join(root, worker) };
  }
  await Promise.all(optimising);
  return built;
}
