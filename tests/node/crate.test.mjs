// The crate, as a dependency of a project outside the checkout.

import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { cargoTarget, root } from "../../pkg-scripts/lib/run.mjs";
import { execute, predict, scratch } from "../support/command.mjs";
import { PHOTO } from "../support/photos.mjs";
import { publishToGit } from "../support/repository.mjs";

const [expected] = await predict(PHOTO);

// The checkout's target folder and lock file, so that each dependency is compiled only once.
const target = cargoTarget();
const cargo = (cwd, command, ...args) =>
  execute("cargo", [command, "--quiet", "--target-dir", target, ...args], { cwd });

/** Runs `example` in a project whose dependency on the crate has this `source`. */
async function assertRuns(example, source) {
  const project = scratch();
  cpSync(example, join(project, "src/main.rs"));
  cpSync(join(root, "Cargo.lock"), join(project, "Cargo.lock"));
  const manifest = `[package]
    name = "outside"
    edition = "2024"
    [profile.dev]
    debug = false
    [dependencies]
    viewfold = { ${source}, default-features = false, features = ["files", "default-model"] }`;
  writeFileSync(join(project, "Cargo.toml"), manifest);
  const { stdout } = await cargo(project, "run", "--", PHOTO);
  assert.match(stdout, new RegExp(`\\b${expected.category}\\b`));
}

test("its example runs from the packed file", async () => {
  await cargo(root, "package", "--no-verify", "--allow-dirty");
  const [, version] = readFileSync(join(root, "Cargo.toml"), "utf8").match(/^version = "(.+)"/m);
  const folder = scratch();
  await execute("tar", ["-xzf", join(target, `package/viewfold-${version}.crate`)], {
    cwd: folder,
  });
  const crate = join(folder, `viewfold-${version}`);
  await assertRuns(join(crate, "examples/predict.rs"), `path = ${JSON.stringify(crate)}`);
});

test("its example runs from a git URL", async () => {
  await assertRuns(join(root, "examples/predict.rs"), `git = "${await publishToGit()}"`);
});
