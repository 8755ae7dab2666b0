// `npm run models [-- default|lite]`: rebuilds the shipped models from the data sets and the
// network's published weights.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fail, root, run, tools } from "./lib/run.mjs";

const NETWORK = "timm/mobilenetv3_large_100.ra_in1k";
const NETWORK_SHA256 = "f425af34cc1cead2b5d6211f789a1f30b94835dc32f9c0fcc5a916e4fd2dde85";
const SETS = ["pascal", "everyday", "epfl-cars", "eth-80"];

async function weights() {
  const path = join(tools, "network.safetensors");
  if (!existsSync(path)) {
    const response = await fetch(
      `https://huggingface.co/${NETWORK}/resolve/main/model.safetensors`,
    );
    if (!response.ok)
      fail(`Could not download ${NETWORK} (${response.status}). Save it as ${path}.`);
    mkdirSync(tools, { recursive: true });
    writeFileSync(path, Buffer.from(await response.arrayBuffer()));
  }
  if (createHash("sha256").update(readFileSync(path)).digest("hex") !== NETWORK_SHA256) {
    fail(`${path} is not the published ${NETWORK}. Delete it, and try again.`);
  }
  return path;
}

const data = resolve(root, process.env.VIEWFOLD_DATA ?? "../shared/data");
if (!existsSync(data))
  fail(`There is no folder ${data}. Set VIEWFOLD_DATA to the data sets' folder.`);
const chosen = process.argv.length > 2 ? process.argv.slice(2) : ["default", "lite"];
if (!chosen.every((name) => ["default", "lite"].includes(name)))
  fail("The models are: default, lite.");

for (const name of chosen) {
  run("cargo", [
    ...["run", "--release", "--", "train", ...SETS.map((set) => join(data, set, "labels.csv"))],
    ...["--meshes", join(data, "meshes/meshes.csv"), "--recipe", `models/${name}.toml`],
    ...(name === "default" ? ["--weights", await weights()] : []),
    ...["--output", `models/${name}.vfm`],
  ]);
}
