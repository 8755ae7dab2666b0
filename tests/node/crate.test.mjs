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

// The checkout's target folder, lock file and profile, so that no dependency is compiled again.
const own = readFileSync(join(root, "Cargo.toml"), "utf8");
const table = (name) => own.split(`[${name}]`)[1].split("\n[")[0];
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
    [dependencies]
    viewfold = { ${source} }
    ${table("dev-dependencies")}
    [profile.release.package]
    viewfold = { opt-level = 0 }
    ${table("profile.release.package")}`;
  writeFileSync(join(project, "Cargo.toml"), manifest);
  const { stdout } = await cargo(project, "run", "--release", "--", PHOTO);
  assert.match(stdout, new RegExp(`\\b${expected.category}\\b`));
}

test("its example runs from the packed file", async () => {
  await cargo(root, "package", "--no-verify", "--allow-dirty");
  const [, version] = own.match(/^version = "(.+)"/m);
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
