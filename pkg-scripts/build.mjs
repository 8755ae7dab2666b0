// `npm run build [-- --reuse-wasm]`: writes dist/. The flag skips compiling changed Rust.

import { parseArgs } from "node:util";
import { installPackages } from "./lib/setup.mjs";

const { values } = parseArgs({ options: { "reuse-wasm": { type: "boolean" } } });
installPackages();
const { buildSite } = await import("./lib/site.mjs");
await buildSite({ reuse: values["reuse-wasm"] });
