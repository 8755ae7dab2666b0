// `npm run bench [-- PART...]`: times viewfold beside its peers. With no part named, it runs them
// all and rewrites the table in docs/speed.md.

import { readFileSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { fail, root } from "./lib/run.mjs";
import { installPackages } from "./lib/setup.mjs";

installPackages();
const { PARTS } = await import("./bench/parts.mjs");
const { openBench } = await import("./bench/bench.mjs");

const all = Object.keys(PARTS);
const chosen = process.argv.length > 2 ? process.argv.slice(2) : all;
if (!chosen.every((name) => all.includes(name))) fail(`The parts are: ${all.join(", ")}.`);

const figure = (value, unit) => `${Number(value.toPrecision(3)).toLocaleString("en")} ${unit}`;

function line({ what, ours, beside = "", theirs, unit = "ms" }) {
  const compared = theirs ? [figure(theirs, unit), `${(theirs / ours).toFixed(2)}×`] : ["", ""];
  return `| ${[what, figure(ours, unit), beside, ...compared].join(" | ")} |`;
}

const lines = [
  "| what | viewfold | beside | theirs | theirs ÷ ours |",
  "| --- | --: | --- | --: | --: |",
];
console.log(lines.join("\n"));
const bench = await openBench();
for (const name of chosen) {
  for await (const row of PARTS[name](bench)) {
    lines.push(line(row));
    console.log(lines.at(-1));
  }
}
const machine = `${cpus()[0].model.trim()}, ${cpus().length} cores, Chromium ${bench.browser.version()}`;
await bench.close();

if (chosen === all) {
  const page = join(root, "docs/speed.md");
  const table = `<!-- table -->\nMeasured on ${machine}.\n\n${lines.join("\n")}\n<!-- end -->`;
  writeFileSync(page, readFileSync(page, "utf8").replace(/<!-- table -->.*<!-- end -->/s, table));
}
