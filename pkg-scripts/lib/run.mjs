// Starting other programs, the same way on every platform. Nothing here needs an npm package.

import { spawnSync } from "node:child_process";
import { join, resolve } from "node:path";

export const root = resolve(import.meta.dirname, "../..");
export const dist = join(root, "dist");

/** Tools and wasm files that are slow to make. Checkouts may share the folder. */
export const tools = resolve(root, process.env.VIEWFOLD_TOOLS ?? ".tools");

export const EXE = process.platform === "win32" ? ".exe" : "";

/** Ends the script with a message and no stack trace. */
export function fail(message) {
  console.error(`\n${message}`);
  process.exit(1);
}

function spawn(program, args, options) {
  const { error, status, stdout } = spawnSync(program, args, { cwd: root, ...options });
  if (error) fail(`Could not start ${program} (${error.code}). Is it installed and on PATH?`);
  if (status !== 0) fail(`Failed: ${[program, ...args].join(" ")}`);
  return stdout;
}

/** Runs a program to its end. Its output goes to stderr, since `npm pack` owns stdout. */
export function run(program, args, options) {
  spawn(program, args, { stdio: ["inherit", 2, 2], ...options });
}

/** What a program prints. */
export function output(program, args) {
  return spawn(program, args, { stdio: ["ignore", "pipe", 2], encoding: "utf8" }).trim();
}

/** Runs a script of an npm package, such as `typescript/bin/tsc`, without a shell. */
export function runPackage(script, args) {
  run(process.execPath, [join(root, "node_modules", script), ...args]);
}

/** The folder that Cargo builds into. */
export function cargoTarget() {
  return JSON.parse(output("cargo", ["metadata", "--no-deps", "--format-version=1"]))
    .target_directory;
}
