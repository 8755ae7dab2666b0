// The peers that run a network, as contenders.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { throttle } from "../lib/page-timings.mjs";
import { bestTime, photo, samplePath } from "./bench.mjs";

/** onnxruntime on one thread. It is also the oracle: it must agree with the wasm's own kernels. */
export async function onnxNative({ require, network, page, inPage }) {
  const { InferenceSession, Tensor } = require("onnxruntime-node");
  const session = await InferenceSession.create(network.bytes, { intraOpNumThreads: 1 });
  const picture = await photo(network.side);
  const pixels = new Tensor(network.input(picture.data), [1, 3, network.side, network.side]);

  const [{ data, dims }] = Object.values(await session.run({ pixels }));
  const ours = await page.evaluate(
    (pixels) => [...new bindings.Work("network", pixels).result()],
    await inPage(picture),
  );
  const [channels, cells] = [dims[1], dims[2] * dims[3]];
  const gaps = ours.map((value, at) =>
    Math.abs(value - data[(at % channels) * cells + Math.floor(at / channels)]),
  );
  assert(Math.max(...gaps) < 0.01 * Math.max(...data), "the network disagrees with onnxruntime");
  return (seconds) => bestTime(() => session.run({ pixels }), seconds);
}

/** onnxruntime-web on one thread. */
export async function onnxWeb({ network, page, timed }) {
  const input = [...network.input((await photo(network.side)).data)];
  const job = await page.evaluateHandle(
    async ([base64, input, side]) => {
      const runtime = await import("/peers/node_modules/onnxruntime-web/dist/ort.wasm.min.mjs");
      runtime.env.wasm.numThreads = 1;
      const bytes = Uint8Array.fromBase64(base64);
      const session = await runtime.InferenceSession.create(bytes);
      const pixels = new runtime.Tensor(Float32Array.from(input), [1, 3, side, side]);
      return () => session.run({ pixels });
    },
    [Buffer.from(network.bytes).toString("base64"), input, network.side],
  );
  return timed(job);
}

/** Runs in a page: loads Objectron for chairs, and gives a function that answers the photo. */
async function startObjectron(base64) {
  const script = Object.assign(document.createElement("script"), { src: "/objectron.js" });
  await new Promise((resolve) =>
    document.head.appendChild(script).addEventListener("load", resolve),
  );
  const objectron = new Objectron({ locateFile: (name) => `/${name}` });
  objectron.setOptions({ modelName: "Chair", staticImageMode: true, maxNumObjects: 1 });
  objectron.onResults(() => {});
  const image = Object.assign(new Image(), { src: `data:image/jpeg;base64,${base64}` });
  await image.decode();
  await objectron.send({ image });
  return () => objectron.send({ image });
}

/**
 * Loads Objectron in a fresh page from `url`, and has it answer the sample of a chair.
 * Gives the time to that answer, the time of a later one, and the gzipped bytes that it fetched.
 */
export async function objectron(browser, url, conditions) {
  const page = await browser.newPage();
  const fetched = new Set();
  page.on("request", (request) => request.url().startsWith(url) && fetched.add(request.url()));
  if (conditions) await throttle(page, conditions);
  await page.route(url, (route) =>
    route.fulfill({ contentType: "text/html", body: "<!doctype html>" }),
  );
  await page.goto(url);
  const chair = readFileSync(samplePath.replace("motorcycle", "chair")).toString("base64");
  const job = await page.evaluateHandle(startObjectron, chair);
  const cold = await page.evaluate(() => performance.now());
  await page.evaluate(`globalThis.bestTime = ${bestTime}`);
  const warm = await job.evaluate((job, seconds) => bestTime(job, seconds), conditions ? 0.01 : 4);
  await page.close();
  let bytes = 0;
  for (const address of conditions ? [] : fetched)
    bytes += gzipSync(await (await fetch(address)).arrayBuffer()).length;
  return { cold, warm, bytes };
}
