// `node pkg-scripts/bench/manifold.mjs`: the table of times in docs/manifold.md, each at a usual
// size and at ten times that. It needs `npm run build`, `cargo build --release` and a POSIX shell.

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { load } from "viewfold";
import { execute, program } from "../../tests/support/command.mjs";
import { folder, keep, PHOTO, pixels, samplePath } from "../../tests/support/photos.mjs";

/** Processor time in milliseconds, which other work on the machine does not lengthen. */
async function command(...args) {
  const env = { ...process.env, RAYON_NUM_THREADS: "1" };
  const script = '"$@" >/dev/null && times';
  const { stdout } = await execute("sh", ["-c", script, "sh", program, ...args], { env });
  const children = [...stdout.matchAll(/(\d+)m([\d.]+)s/g)].slice(2);
  return 1000 * children.reduce((sum, [, min, s]) => sum + 60 * min + Number(s), 0);
}

async function call(job) {
  const times = [];
  for (let round = 0; round < 15; round += 1) {
    const before = process.cpuUsage();
    await job();
    const { user, system } = process.cpuUsage(before);
    times.push((user + system) / 1000);
  }
  return Math.min(...times);
}

/** Trains on `count` turns of 24 views: the sample scooter's, each in another hue. */
async function train(count) {
  for (let object = 0; object < count; object += 1) {
    mkdirSync(join(folder, `${count}/${object}/one`), { recursive: true });
    for (let azimuth = 0; azimuth < 360; azimuth += 15) {
      const photo = samplePath({ file: `scooter-${String(azimuth).padStart(3, "0")}.jpg` });
      const tinted = sharp(photo).modulate({ hue: Math.round((360 * object) / count) });
      await keep(`${count}/${object}/one/${azimuth}.jpg`, tinted.jpeg());
    }
  }
  const objects = join(folder, String(count));
  return command("train", objects, "-o", `${objects}.vfm`);
}

async function row(what, inputs, time) {
  const cells = [];
  for (const input of inputs) cells.push(Number((await time(input)).toPrecision(2)));
  console.log(`| ${what} | ${cells.map((ms) => ms.toLocaleString("en")).join(" | ")} |`);
}

const COPIES = 10;
const counts = [5, 50];
const modelOf = (count) => join(folder, `${count}.vfm`);
const photos = [
  await keep("usual.jpg", sharp(PHOTO).resize(1280, 960).jpeg()),
  await keep("large.jpg", sharp(PHOTO).resize(4048, 3036).jpeg()),
];

async function inNode(model, verb, photo) {
  const [viewfold, source] = [await load({ model }), await pixels(photo)];
  return call(() => viewfold[verb](source)).finally(() => viewfold.close());
}

async function aPhoto(model, verb, photo) {
  return (
    (await command(verb, "--model", model ?? "default", ...Array(COPIES).fill(photo))) / COPIES
  );
}

console.log("| milliseconds | usual | ten times |\n| --- | --: | --: |");
await row("`viewfold train`, 5 and 50 objects", counts, train);
await row("`viewfold eval`, on their 120 and 1,200 photos", counts, (count) =>
  command("eval", join(folder, String(count)), "--model", modelOf(count)),
);
for (const [time, name] of [
  [aPhoto, (verb) => `\`viewfold ${verb}\``],
  [inNode, (verb) => `\`${verb}()\``],
]) {
  await row(`${name("predict")}, with those models`, counts, (count) =>
    time(modelOf(count), "predict", photos[0]),
  );
  await row(`${name("detect")}, windows, 1.2 and 12 megapixels`, photos, (photo) =>
    time(modelOf(counts[0]), "detect", photo),
  );
  await row(`${name("detect")}, the default model, the same photos`, photos, (photo) =>
    time(undefined, "detect", photo),
  );
}
