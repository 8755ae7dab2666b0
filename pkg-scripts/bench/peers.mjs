// The programs that viewfold is compared with. They are installed here alone, on first use.

import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { EXE, root, run, tools } from "../lib/run.mjs";

const PACKAGES = [
  "@mediapipe/objectron@0.4.1675468480",
  "onnxruntime-web@1.31.1",
  "onnxruntime-node@1.31.1",
  "onnx-proto@8",
  "cbor-x@1",
];

const peers = join(tools, "peers");
export const OBJECTRON = join(peers, "node_modules/@mediapipe/objectron");

/** A `require` for the peers' packages. */
export function installPeers() {
  if (!existsSync(join(peers, "node_modules/.package-lock.json"))) {
    mkdirSync(peers, { recursive: true });
    const npm = [process.env.npm_execpath, "install", "--ignore-scripts", "--prefix", peers];
    run(process.execPath, [...npm, ...PACKAGES]);
  }
  return createRequire(join(peers, "index.js"));
}

/** The path of dlib's FHOG built with AVX2, or undefined without a compiler and dlib's headers. */
export function buildDlib() {
  const program = join(peers, `fhog${EXE}`);
  const vectors = process.arch === "x64" ? ["-mavx2", "-mfma"] : [];
  const source = join(root, "tests/dlib/fhog.cpp");
  if (
    spawnSync("c++", ["-O3", "-std=c++17", ...vectors, source, "-ldlib", "-o", program]).status ===
    0
  )
    return program;
  console.error("dlib is left out: it needs a C++ compiler and dlib's headers (libdlib-dev).");
}
