// `npm test [-- STAGE...]`: runs the named stages, or all of them.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { fail, root, run, runPackage } from "./lib/run.mjs";
import { installPackages, installWasmTarget } from "./lib/setup.mjs";
import { BUILDS, cargoSelection, filesIn } from "./lib/wasm.mjs";

const DENY_WARNINGS = ["--", "-D", "warnings"];

const STAGES = {
  lint() {
    runPackage("@biomejs/biome/bin/biome", ["check", "--error-on-warnings"]);
    for (const project of [".", "www/worker"]) runPackage("typescript/bin/tsc", ["-p", project]);
    run("cargo", ["fmt", "--check"]);
  },

  clippy() {
    // In the profile of the Rust tests, whose macros and build scripts are then compiled only once.
    const clippy = (args) => run("cargo", ["clippy", "--release", ...args, ...DENY_WARNINGS]);
    clippy(["--all-targets", "--all-features"]);
    clippy(cargoSelection(BUILDS.lite.features));
  },

  rust: () => run("cargo", ["test", "--release"]),

  async web() {
    const [status] = await building;
    if (status !== 0) fail("The site did not build.");
    // Cargo's tests have already built the command line.
    if (!chosen.includes("rust") && !process.env.VIEWFOLD_BIN) run("cargo", ["build", "--release"]);
    const tests = filesIn(join(root, "tests")).filter((name) => name.endsWith(".test.mjs"));
    const options = ["--test", "--test-reporter=spec", "--test-concurrency=2"];
    run(process.execPath, [...options, ...tests.map((name) => `tests/${name}`)]);
  },
};

/** The wasm's build leaves cores idle, so it goes on beside the stages that come before `web`. */
function buildBeside() {
  const child = spawn(process.execPath, [join(root, "pkg-scripts/build.mjs")], {
    stdio: "inherit",
  });
  process.on("exit", () => child.kill());
  return once(child, "exit");
}

const all = Object.keys(STAGES);
const named = process.argv.slice(2);
const chosen = all.filter((name) => named.length === 0 || named.includes(name));
if (!named.every((name) => all.includes(name))) fail(`The stages are: ${all.join(", ")}.`);
installPackages();
if (chosen.includes("clippy") || chosen.includes("web")) installWasmTarget();
const building = chosen.includes("web") && buildBeside();
for (const name of chosen) {
  const started = performance.now();
  await STAGES[name]();
  console.log(`${name}: passed in ${Math.round((performance.now() - started) / 1000)} s`);
}
