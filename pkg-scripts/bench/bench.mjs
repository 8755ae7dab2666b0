// What the benchmark's parts share: the builds, a browser, and ways to time each contender.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { launchChromium } from "../lib/browsers.mjs";
import { cargoTarget, EXE, root, run, tools } from "../lib/run.mjs";
import { files, serve } from "../lib/serve.mjs";
import { compile, optimise } from "../lib/wasm.mjs";
import { exportNetwork } from "./onnx.mjs";
import { installPeers } from "./peers.mjs";

const ROUNDS = 5;
const SECONDS_A_ROUND = 0.25;

export const samplePath = join(root, "www/samples/motorcycle.jpg");

/** The first sample photo as RGBA pixels of this size. */
export async function photo(width, height = width) {
  const data = await sharp(samplePath)
    .resize(width, height, { fit: "fill" })
    .ensureAlpha()
    .raw()
    .toBuffer();
  return { data, width, height };
}

/** Each contender's best time. They take turns, so that a busy moment does not fall on one alone. */
export async function race(...contenders) {
  const best = contenders.map(() => Infinity);
  for (let round = 0; round < ROUNDS; round += 1) {
    for (const [index, contender] of contenders.entries()) {
      best[index] = contender && Math.min(best[index], await contender(SECONDS_A_ROUND));
    }
  }
  return best;
}

/** The best time of `job` within `seconds`. It runs in Node and in pages. */
export async function bestTime(job, seconds) {
  let best = Infinity;
  for (const end = performance.now() + seconds * 1000; performance.now() < end;) {
    // Batches of a few milliseconds outlast the coarse clock of a page.
    let [count, elapsed] = [0, 0];
    for (const started = performance.now(); elapsed < 2; elapsed = performance.now() - started) {
      await job();
      count += 1;
    }
    best = Math.min(best, elapsed / count);
  }
  return best;
}

/** A contender that is a program, which reads the pixels and prints its best time. */
export function program(path, args, { data, width, height }) {
  return (seconds) =>
    Number(execFileSync(path, [...args, width, height, seconds].map(String), { input: data }));
}

/** Serves the tools' folder, with an empty page at its root. Isolation gives a page its finest clock. */
function toolsSite() {
  const rest = files(tools);
  return serve((request, response) => {
    response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
    response.setHeader("Cross-Origin-Embedder-Policy", "require-corp");
    if (request.url !== "/") return rest(request, response);
    response.setHeader("Content-Type", "text/html").end("<!doctype html><title>Benchmark</title>");
  });
}

export async function openBench() {
  const require = installPeers();
  const folder = join(tools, "wasm/bench");
  compile("web,bench", folder);
  await optimise(folder, join(folder, "optimised.wasm"));
  run("cargo", ["build", "--release", "--features=bench", "--bin=viewfold", "--example=speed"]);
  const release = join(cargoTarget(), "release");

  // Objectron needs WebGL, which without a GPU is SwiftShader's.
  const [site, browser] = [
    await toolsSite(),
    await launchChromium(["--enable-unsafe-swiftshader"]),
  ];
  const page = await browser.newPage();
  await page.goto(site.url);
  await page.evaluate(`globalThis.bestTime = ${bestTime}`);
  await page.evaluate(async () => {
    globalThis.bindings = await import("/wasm/bench/bindings.js");
    globalThis.instance = await bindings.default({ module_or_path: "/wasm/bench/optimised.wasm" });
  });
  const inPage = ({ data, ...size }) =>
    page.evaluateHandle(
      ([base64, size]) => ({
        data: Uint8Array.fromBase64(base64),
        ...size,
      }),
      [data.toString("base64"), size],
    );
  /** A contender from a handle to a function in a page. */
  const timed = (job) => (seconds) =>
    job.evaluate((job, seconds) => bestTime(job, seconds), seconds);

  return {
    browser,
    page,
    site,
    require,
    inPage,
    timed,
    binary: join(release, `viewfold${EXE}`),
    network: exportNetwork(readFileSync(join(root, "models/default.vfm")), require),
    native: (name, pixels) => program(join(release, `examples/speed${EXE}`), [name], pixels),
    async wasm(name, pixels) {
      const job = await page.evaluateHandle(
        ([name, pixels]) => {
          const work = new bindings.Work(name, pixels);
          return () => work.run();
        },
        [name, await inPage(pixels)],
      );
      return timed(job);
    },
    async close() {
      await browser.close();
      site.close();
    },
  };
}
