import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { dist } from "./run.mjs";

const read = (name) => readFileSync(join(dist, name));

/** Adds a script and all that it imports before it runs. */
function gather(script, found) {
  found.add(script);
  for (const [, name] of String(read(script)).matchAll(/(?:from|import)"\.\/([\w-]+\.js)"/g)) {
    if (!found.has(name)) gather(name, found);
  }
  return found;
}

/** Gzipped bytes of each download in dist/. A build is its wasm, model included, and its scripts. */
export function downloadSizes() {
  const assets = (build) => readdirSync(dist).filter((name) => name.startsWith(`${build}-`));
  const size = (script, ...others) =>
    [...gather(script, new Set()), ...others].reduce(
      (sum, name) => sum + gzipSync(read(name)).length,
      0,
    );
  return {
    default: size("viewfold.js", ...assets("default")),
    lite: size("viewfold-lite.js", ...assets("lite")),
    element: size("viewfold-element.js"),
  };
}
