// `node pkg-scripts/bench/turn.mjs`, after `npm run build`: times a pair of photos beside OpenCV, and
// rewrites the table in docs/turn.md. PYTHON names an interpreter that has opencv-python-headless.

import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import sharp from "sharp";
import { load } from "viewfold";
import { keep, pixels } from "../../tests/support/photos.mjs";
import { cargoTarget, EXE, fail, root, run } from "../lib/run.mjs";
import { bestTime, race } from "./bench.mjs";

const SIZES = [
  [128, 128],
  [320, 240],
  [640, 480],
  [4000, 3000],
];

/** viewfold shrinks a photo to this, so OpenCV is given the same advantage. */
const LONGEST_SIDE = 320;

const python = process.env.PYTHON ?? "python3";
if (spawnSync(python, ["-c", "import cv2"]).status !== 0) {
  fail(`${python} has no OpenCV: pip install opencv-python-headless, or set PYTHON.`);
}
run("cargo", ["build", "--release", "--bin=viewfold", "--example=turn"]);
const binary = join(cargoTarget(), `release/viewfold${EXE}`);
const printed = (program, args) => () => Number(spawnSync(program, args).stdout);

const viewfold = await load();
const chain = await viewfold.chain();
const lines = [
  "| photos | native | wasm, through `turn()` | OpenCV | native ÷ OpenCV | wasm ÷ OpenCV | a frame of `chain()` | command line |",
  "| --- | --: | --: | --: | --: | --: | --: | --: |",
];
for (const [width, height] of SIZES) {
  const frame = (name) =>
    sharp(join(root, `www/samples/scooter-${name}.jpg`)).resize(width, height);
  const paths = await Promise.all(
    ["045", "060"].map((name) => keep(`${name}.png`, frame(name).png())),
  );
  const photos = await Promise.all(paths.map(pixels));
  await viewfold.turn(...photos);
  await chain.push(photos[0]);
  const [native, wasm, peer, link, command] = await race(
    printed(join(cargoTarget(), `release/examples/turn${EXE}`), ["time", ...paths]),
    (seconds) => bestTime(() => viewfold.turn(...photos), 2 * seconds),
    printed(python, [join(import.meta.dirname, "opencv_turn.py"), ...paths, LONGEST_SIDE]),
    (seconds) => bestTime(() => chain.push(photos[1]), seconds),
    (seconds) => bestTime(() => execFileSync(binary, ["turn", ...paths]), seconds),
  );
  const times = (...all) => all.map((time) => `${time.toFixed(1)} ms`);
  const ratios = [native, wasm].map((time) => (time / peer).toFixed(2));
  const cells = [...times(native, wasm, peer), ...ratios, ...times(link, command)];
  lines.push(`| ${width} × ${height} | ${cells.join(" | ")} |`);
}
viewfold.close();

const page = join(root, "docs/turn.md");
const table = `Measured on ${cpus()[0].model.trim()}, Node ${process.versions.node}.\n\n${lines.join("\n")}`;
const marked = /(?<=<!-- times -->).*?(?=<!-- end -->)/s;
writeFileSync(page, readFileSync(page, "utf8").replace(marked, `\n\n${table}\n\n`));
console.log(table);
