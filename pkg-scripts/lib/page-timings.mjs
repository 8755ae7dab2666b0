// What a visitor waits for, measured on the built page in Chromium. Times are in milliseconds.

import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import sharp from "sharp";
import sirv from "sirv";
import { readSamples } from "./generated.mjs";
import { dist, root } from "./run.mjs";
import { serve } from "./serve.mjs";
import { filesIn } from "./wasm.mjs";

/** 10 Mbit/s, and a processor a quarter as fast. */
export const SLOW = { bytesPerSecond: 1_250_000, latencyMs: 20, slowdown: 4 };

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Serves a gzipped copy of `folder`, as a real host would. Resolves to `{ url, close }`. */
export function serveGzipped(folder = dist) {
  const copy = join(root, ".cache/gzipped", basename(folder));
  rmSync(copy, { recursive: true, force: true });
  cpSync(folder, copy, { recursive: true });
  for (const name of filesIn(copy)) {
    writeFileSync(join(copy, `${name}.gz`), gzipSync(readFileSync(join(copy, name))));
  }
  return serve(sirv(copy, { gzip: true }));
}

/** A page in a fresh profile, in which `firstAnswer` resolves to the time of the first answer. */
async function freshPage(browser) {
  const page = await browser.newPage({ serviceWorkers: "block" });
  await page.addInitScript(() => {
    globalThis.firstAnswer = new Promise((resolve, reject) => {
      addEventListener("viewfold-result", () => resolve(performance.now()));
      addEventListener("viewfold-error", ({ detail }) => reject(detail));
    });
  });
  return page;
}

/** Slows a page's network and its main thread. Chromium does not slow workers. */
export async function throttle(page, { bytesPerSecond, latencyMs, slowdown }) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Network.enable");
  await devtools.send("Network.emulateNetworkConditions", {
    offline: false,
    latency: latencyMs,
    downloadThroughput: bytesPerSecond,
    uploadThroughput: bytesPerSecond,
  });
  await devtools.send("Emulation.setCPUThrottlingRate", { rate: slowdown });
}

/** From navigation to the first answer, with an empty cache. `conditions` is such as `SLOW`. */
export async function timeColdLoad(browser, url, conditions, runs = 5) {
  const times = [];
  while (times.length < runs) {
    const page = await freshPage(browser);
    if (conditions) await throttle(page, conditions);
    await page.goto(url);
    times.push(await page.evaluate(() => firstAnswer));
    await page.close();
  }
  return median(times);
}

/** The first sample at 4000 x 3000, with a sensor's noise so that it is as large as a camera's. */
function cameraJpeg() {
  const size = { width: 4000, height: 3000 };
  const noise = {
    create: { ...size, channels: 3, noise: { type: "gaussian", mean: 128, sigma: 6 } },
  };
  return sharp(join(root, "www/samples", readSamples().photos[0].file))
    .resize({ ...size, fit: "contain" })
    .composite([{ input: noise, blend: "overlay" }])
    .jpeg({ quality: 90 })
    .toBuffer();
}

/** A 12-megapixel JPEG: `{ decoding, answering }`, the browser's own time and the element's. */
export async function timeLargePhoto(browser, url, runs = 15) {
  const page = await freshPage(browser);
  await page.goto(url);
  const times = await page.evaluate(
    async ([base64, runs]) => {
      await firstAnswer;
      const file = await (await fetch(`data:image/jpeg;base64,${base64}`)).blob();
      const jobs = {
        decoding: async () => (await createImageBitmap(file)).close(),
        answering: () => document.querySelector("viewfold-demo").open(file),
      };
      const times = { decoding: [], answering: [] };
      for (let run = 0; run < runs; run += 1) {
        for (const [name, job] of Object.entries(jobs)) {
          // Lets the last answer be drawn first.
          await new Promise((resolve) => setTimeout(resolve, 100));
          const started = performance.now();
          await job();
          times[name].push(performance.now() - started);
        }
      }
      return times;
    },
    [(await cameraJpeg()).toString("base64"), runs],
  );
  await page.close();
  return { decoding: median(times.decoding), answering: median(times.answering) };
}
