// `node pkg-scripts/bench/teach.mjs [PART...]`: times teaching and tracking beside a still
// prediction, on the present dist/ and release binary. It needs the data's `spins`.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { data, program } from "../../tests/support/command.mjs";
import { fakeCamera, scooterAt, TURN } from "../../tests/support/films.mjs";
import { folder, keep, samplePath } from "../../tests/support/photos.mjs";
import { launchChromium } from "../lib/browsers.mjs";
import { serve } from "../lib/serve.mjs";

const ROUNDS = 6;

const spin = join(data, "spins/shoe_ferry");
const views = readdirSync(spin).map((name) => join(spin, name));
const [car, cat] = ["car.jpg", "cat.jpg"].map((file) => samplePath({ file }));

function report(what, ours, still) {
  const ratio = still
    ? `${still.toFixed(1)} ms | ${Number((ours / still).toPrecision(2))}×`
    : " | ";
  console.log(`| ${what} | ${ours.toFixed(1)} ms | ${ratio} |`);
}

/** `image` with its white made clear. */
const cutOut = (image) => sharp(image).unflatten().png().toBuffer();

const encoded = (paths) => paths.map((path) => readFileSync(path, "base64"));

/** Runs in a page: loads the library, and what the parts share. */
async function prepare() {
  globalThis.load = (await import("/viewfold.js")).load;
  globalThis.decode = (files) =>
    Promise.all(files.map((text) => createImageBitmap(new Blob([Uint8Array.fromBase64(text)]))));
}

/**
 * The least processor time, over the page and its workers, of each call of the two jobs that
 * `setUp` returns in a page. A job resolves to its number of calls. Unlike the clock, this is fair
 * to a long job on a busy machine.
 */
async function race(url, setUp, input) {
  const browser = await launchChromium();
  const devtools = await browser.newBrowserCDPSession();
  const spent = async () => {
    const { processInfo } = await devtools.send("SystemInfo.getProcessInfo");
    const pages = processInfo.filter(({ type }) => type === "renderer");
    return pages.reduce((sum, { cpuTime }) => sum + 1000 * cpuTime, 0);
  };
  const page = await browser.newPage({ serviceWorkers: "block" });
  await page.goto(`${url}samples/samples.json`);
  await page.evaluate(prepare);
  const jobs = await page.evaluateHandle(setUp, input);
  const least = [Infinity, Infinity];
  for (let turn = 0; turn < 2 * ROUNDS; turn += 1) {
    const before = await spent();
    const calls = await jobs.evaluate((jobs, which) => jobs[which](), turn % 2);
    least[turn % 2] = Math.min(least[turn % 2], ((await spent()) - before) / calls);
  }
  await browser.close();
  return least;
}

/** Runs in a page: teaching, and still predictions on the same views. */
async function teaching({ files, repeats, given }) {
  const [bitmaps, plain, pupil] = [await decode(files), await load(), await load()];
  const all = bitmaps.flatMap((bitmap) => Array(repeats).fill(bitmap));
  const azimuths = given ? all.map((_, at) => (360 * at) / all.length) : undefined;
  const teach = () => pupil.teach(all, { category: "mine", azimuths }).then(() => 1);
  const predict = async () => {
    for (const bitmap of bitmaps.slice(0, 12)) await plain.predict(bitmap);
    return 12;
  };
  return [teach, predict];
}

async function teach(url) {
  const cluttered = await Promise.all(
    views.map(async (view, at) => {
      const input = await sharp(view).resize(440).linear(1.08).toBuffer().then(cutOut);
      const scene = sharp(cat).resize(640, 480).composite([{ input }]);
      return keep(`cluttered-${at}.jpg`, scene.jpeg());
    }),
  );
  for (const [what, paths, repeats, given] of [
    ["36 views, angles estimated", views, 1, false],
    ["36 views, angles given", views, 1, true],
    ["36 views in clutter, angles estimated", cluttered, 1, false],
    ["360 views, angles estimated", views, 10, false],
  ]) {
    const input = { files: encoded(paths), repeats, given };
    report(`\`teach()\`, ${what}`, ...(await race(url, teaching, input)));
  }
}

/** Runs in a page: tracking a swaying film, and still predictions on its frames. */
async function tracking({ film, taught, objects, width, height, intervalMs }) {
  const [viewfold, sources, lesson] = [await load(), await decode(film), await decode(taught)];
  for (let object = 0; object < objects; object += 1) {
    await viewfold.teach(lesson, { category: `mine ${object}`, even: true });
  }
  const canvas = new OffscreenCanvas(width, height);
  const frames = Array.from({ length: 24 }, (_, at) => {
    const sway = 0.02 * (1 + Math.sin((at * Math.PI) / 12)) * width;
    canvas.getContext("2d").drawImage(sources[at % sources.length], -sway, 0, 1.04 * width, height);
    return canvas.transferToImageBitmap();
  });
  const track = async () => {
    const tracker = viewfold.tracker();
    for (let at = 0; at < 48; at += 1) await tracker.next(frames[at >> 1], at * intervalMs);
    tracker.close();
    return 48;
  };
  const predict = async () => {
    for (let at = 0; at < 8; at += 1) await viewfold.predict(frames[3 * at]);
    return 8;
  };
  return [track, predict];
}

async function track(url) {
  const turn = TURN.map(scooterAt);
  const usual = { objects: 0, width: 640, height: 480, intervalMs: 33 };
  for (const [what, film, changes] of [
    ["a car", [car]],
    ["a car, 10 frames a second", [car], { intervalMs: 100 }],
    ["a car, 2048 × 1536", [car], { width: 2048, height: 1536 }],
    ["nothing known", [cat]],
    ["a taught object", turn, { objects: 1 }],
    ["a car, 1 object taught", [car], { objects: 1 }],
    ["a car, 10 objects taught", [car], { objects: 10 }],
  ]) {
    const input = { ...usual, film: encoded(film), taught: encoded(turn), ...changes };
    report(`\`tracker.next()\`, ${what}`, ...(await race(url, tracking, input)));
  }
}

/** The Live view on a fake camera, from the press of its button. */
async function live(url) {
  const nudged = (left) =>
    sharp(cat).resize(700, 480).extract({ left, top: 0, width: 640, height: 480 }).toBuffer();
  for (const [what, film] of [
    ["a turning scooter", TURN.map(scooterAt)],
    ["nothing known", await Promise.all([0, 2, 4, 6, 4, 2].map(nudged))],
  ]) {
    const browser = await launchChromium(await fakeCamera(film, 30, [640, 480]));
    const page = await browser.newPage({ serviceWorkers: "block", permissions: ["camera"] });
    await page.goto(`${url}embed.html`);
    await page.getByRole("button", { name: "Live", exact: true }).click();
    const start = await page.getByRole("button", { name: "Start camera" }).elementHandle();
    await page.waitForFunction(() => document.querySelector("viewfold-demo").prediction);
    await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline"] });
    await start.evaluate((button) => button.click());
    await page.waitForTimeout(5000);
    const { traceEvents } = JSON.parse(await browser.stopTracing());
    await browser.close();
    const mains = traceEvents.filter(({ args }) => args?.name === "CrRendererMain");
    const onMain = (task) => mains.some(({ pid, tid }) => pid === task.pid && tid === task.tid);
    const tasks = traceEvents.filter((event) => event.name === "RunTask" && onMain(event));
    // The thread's own time, which other programs on the machine do not add to.
    const longest = tasks.reduce((most, { tdur = 0 }) => Math.max(most, tdur / 1000), 0);
    report(`Live view, ${what}: the longest of ${tasks.length} main-thread tasks`, longest);
  }
}

async function commandLine() {
  const env = { ...process.env, RAYON_NUM_THREADS: "1" };
  const time = (...args) => {
    const started = performance.now();
    execFileSync(program, args, { stdio: "ignore", env });
    return performance.now() - started;
  };
  const large = await keep("large.jpg", sharp(cat).resize(2048, 1536).jpeg());
  const model = join(folder, "mine.vfm");
  for (const [what, verb, paths] of [
    ["36 photos", "teach", views],
    ["360 photos", "teach", views.flatMap((view) => Array(10).fill(view))],
    ["one photo", "add", [cat]],
    ["one photo of 2048 × 1536", "add", [large]],
  ]) {
    let [ours, still] = [Infinity, Infinity];
    for (let round = 0; round < ROUNDS; round += 1) {
      rmSync(model, { force: true });
      ours = Math.min(ours, time(verb, ...paths, "--category", "mine", "-o", model));
      still = Math.min(still, time("predict", paths[0]));
    }
    report(`\`viewfold ${verb}\`, ${what}`, ours, still);
  }
}

const PARTS = { teach, track, live, "command-line": commandLine };

const site = await serve();
console.log("| what | time | a still prediction | ratio |\n| --- | --: | --: | --: |");
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) {
  await PARTS[name](site.url);
}
site.close();
