// The rows of the benchmark's table, in parts that can be run alone.

import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SLOW, serveGzipped, timeColdLoad, timeLargePhoto } from "../lib/page-timings.mjs";
import { buildSite } from "../lib/site.mjs";
import { downloadSizes } from "../lib/sizes.mjs";
import { bestTime, photo, program, race, samplePath } from "./bench.mjs";
import { buildDlib, OBJECTRON } from "./peers.mjs";
import { objectron, onnxNative, onnxWeb } from "./runtimes.mjs";

const ORT_WEB = "onnxruntime-web";

async function* hog({ native, wasm }) {
  const dlib = buildDlib();
  for (const [width, height] of [
    [96, 96],
    [640, 480],
    [1920, 1080],
  ]) {
    const pixels = await photo(width, height);
    const [theirs, ...ours] = await race(
      dlib && program(dlib, [], pixels),
      native("hog", pixels),
      await wasm("hog", pixels),
    );
    for (const [index, where] of ["native", "wasm"].entries()) {
      yield {
        what: `HOG, ${where}, ${width} × ${height}`,
        ours: ours[index],
        beside: "dlib, native",
        theirs,
      };
    }
  }
  const pixels = await photo(640, 480);
  const [ours, theirs] = await race(
    await wasm("lite boxed", pixels),
    dlib && program(dlib, [], pixels),
  );
  yield {
    what: "lite, boxed, wasm",
    ours,
    beside: "dlib's HOG of the whole picture, native",
    theirs,
  };
}

async function* network(bench) {
  const { native, wasm } = bench;
  const pixels = await photo(bench.network.side);
  const times = await race(
    await wasm("network", pixels),
    await onnxWeb(bench),
    native("network", pixels),
    await onnxNative(bench),
  );
  yield { what: "learned channels, wasm", ours: times[0], beside: ORT_WEB, theirs: times[1] };
  yield {
    what: "learned channels, native",
    ours: times[2],
    beside: "onnxruntime",
    theirs: times[3],
  };
  const [ours, theirs] = await race(
    await wasm("search", pixels),
    await wasm("read weights", pixels),
  );
  yield {
    what: "reduction and search, wasm",
    ours,
    beside: "a bare multiply-add of as many weights",
    theirs,
  };
}

async function* predict(bench) {
  const { native, wasm, page, inPage, timed } = bench;
  const pixels = await photo(640, 480);
  const whole = await page.evaluateHandle(
    (pixels) => {
      const recogniser = new bindings.Recogniser();
      return () => recogniser.predict(pixels);
    },
    await inPage(pixels),
  );
  const [ours, theirs] = await race(timed(whole), await onnxWeb(bench));
  yield {
    what: "whole photo, pixels to Prediction, wasm",
    ours,
    beside: `one pass of ${ORT_WEB}`,
    theirs,
  };
  const peer = await serveGzipped(OBJECTRON);
  const { warm } = await objectron(bench.browser, peer.url);
  peer.close();
  yield { what: "the same", ours, beside: "Objectron, with no GPU", theirs: warm };
  for (const [name, what] of Object.entries({
    whole: "whole photo",
    boxed: "boxed",
    "lite whole": "lite, whole photo",
    load: "unpacking the default model",
  })) {
    const [inWasm, natively] = await race(
      name !== "whole" && (await wasm(name, pixels)),
      native(name, pixels),
    );
    if (inWasm) yield { what: `${what}, wasm`, ours: inWasm };
    yield { what: `${what}, native`, ours: natively };
  }
}

async function* page({ browser }) {
  await buildSite();
  const [site, peer] = [await serveGzipped(), await serveGzipped(OBJECTRON)];
  const quick = await objectron(browser, peer.url);
  yield {
    what: "cold load to first answer",
    ours: await timeColdLoad(browser, site.url),
    beside: "Objectron",
    theirs: quick.cold,
  };
  const [ours, slow] = [
    await timeColdLoad(browser, site.url, SLOW, 3),
    await objectron(browser, peer.url, SLOW),
  ];
  yield {
    what: "the same at 10 Mbit/s, main thread 4× slower",
    ours,
    beside: "Objectron",
    theirs: slow.cold,
  };
  for (const [name, bytes] of Object.entries(downloadSizes())) {
    const compared =
      name === "element"
        ? {}
        : { beside: "Objectron for one category", theirs: quick.bytes / 1000 };
    yield { what: `gzipped download, ${name}`, ours: bytes / 1000, unit: "KB", ...compared };
  }
  const { decoding, answering } = await timeLargePhoto(browser, site.url);
  yield {
    what: "a 12-megapixel JPEG dropped on the page",
    ours: answering,
    beside: "the browser's own decoding",
    theirs: decoding,
  };
  for (const server of [site, peer]) server.close();
}

/** The wasm's memory never shrinks, so its size after the largest picture it is handed is its peak. */
async function* memory({ browser, site }) {
  const fresh = await browser.newPage();
  await fresh.goto(site.url);
  const bytes = await fresh.evaluate(async () => {
    const { default: start, Recogniser } = await import("/wasm/bench/bindings.js");
    const { memory } = await start({ module_or_path: "/wasm/bench/optimised.wasm" });
    new Recogniser().predict(new ImageData(1280, 1280));
    return memory.buffer.byteLength;
  });
  await fresh.close();
  yield { what: "peak wasm memory, 1280 × 1280 pixels", ours: bytes / 1e6, unit: "MB" };
}

async function* commandLine({ binary }) {
  const folder = mkdtempSync(join(tmpdir(), "viewfold-"));
  const samples = readdirSync(join(samplePath, ".."))
    .map((name) => join(samplePath, "..", name))
    .filter((path) => path.endsWith(".jpg"));
  for (let index = 0; index < 1000; index += 1)
    copyFileSync(samples[index % samples.length], join(folder, `${index}.jpg`));
  const command = (path, threads) => (seconds) =>
    bestTime(
      () =>
        execFileSync(binary, ["predict", path], {
          stdio: "ignore",
          env: { ...process.env, RAYON_NUM_THREADS: threads },
        }),
      seconds,
    );
  const [ours, theirs] = [await command(folder, "2")(0.001), await command(folder, "1")(0.001)];
  yield {
    what: "`viewfold predict`, 1,000 photos, two cores",
    ours,
    beside: "itself on one core",
    theirs,
  };
  // A missing photo stops it just after the model is ready.
  const start = () => spawnSync(binary, ["predict", join(folder, "missing.jpg")]);
  yield { what: "`viewfold predict`, start-up", ours: await bestTime(start, 1) };
  yield {
    what: "`viewfold predict`, one photo, start to exit",
    ours: await command(samplePath, "1")(1),
  };
  rmSync(folder, { recursive: true });
}

// The command line is first, since starting a program takes longer once this process has grown.
export const PARTS = { "command-line": commandLine, hog, network, predict, page, memory };
