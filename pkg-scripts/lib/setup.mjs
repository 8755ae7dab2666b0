// Installs what a fresh clone lacks. Each step does nothing when its work is already done.

import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { EXE, fail, output, root, run, tools } from "./run.mjs";

export const WASM_TARGET = "wasm32-unknown-unknown";

/** Call this before importing any module that needs an npm package. */
export function installPackages() {
  const changed = (file) => statSync(join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (changed("node_modules/.package-lock.json") >= changed("package-lock.json")) return;
  const npm = process.env.npm_execpath ?? fail("Run this through npm, as in `npm start`.");
  run(process.execPath, [npm, "ci", "--ignore-scripts", "--include=dev"]);
}

export function installWasmTarget() {
  const library = output("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]);
  if (existsSync(library)) return;
  spawnSync("rustup", ["target", "add", WASM_TARGET], { cwd: root, stdio: ["ignore", 2, 2] });
  if (existsSync(library)) return;
  fail(
    `This Rust lacks the ${WASM_TARGET} target, and rustup could not add it.\n` +
      "Install a Rust that has it, such as conda-forge's, and put its bin folder first on PATH:\n" +
      `  micromamba create -p .tools/rust -c conda-forge "rust>=1.100" rust-std-${WASM_TARGET}`,
  );
}

/**
 * The path of a wasm-bindgen of the version in Cargo.lock. It is built from the tool's library,
 * since the published program also compiles a test server and TLS, which take minutes more.
 */
export function installBindgen() {
  const version = output("cargo", ["pkgid", "wasm-bindgen"]).split("@").pop();
  const program = join(tools, `bindgen-${version}${EXE}`);
  if (existsSync(program)) return program;
  const crate = join(tools, "bindgen-source");
  mkdirSync(join(crate, "src"), { recursive: true });
  copyFileSync(new URL("bindgen.rs", import.meta.url), join(crate, "src/main.rs"));
  const manifest = [
    "[workspace]",
    '[package]\nname = "bindgen"\nedition = "2024"',
    `[dependencies]\nwasm-bindgen-cli-support = "=${version}"`,
    "[profile.dev]\ndebug = false\nincremental = false",
  ];
  writeFileSync(join(crate, "Cargo.toml"), manifest.join("\n"));
  run("cargo", ["build", "--target-dir", "target"], { cwd: crate });
  copyFileSync(join(crate, `target/debug/bindgen${EXE}`), program);
  rmSync(crate, { recursive: true });
  return program;
}
