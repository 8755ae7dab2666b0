// The main path in Firefox and WebKit.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import sharp from "sharp";
import { findProgram } from "../../pkg-scripts/lib/browsers.mjs";
import { serve } from "../../pkg-scripts/lib/serve.mjs";
import { assertSameAnswer, predict } from "../support/command.mjs";
import { keep, oriented, PHOTO } from "../support/photos.mjs";

const [expected] = await predict(PHOTO);
const mirrored = await sharp(PHOTO).flop().resize(2200).jpeg({ quality: 92 }).toBuffer();
const sideways = await keep("sideways.jpg", oriented(mirrored, 6));
const [turned] = await predict(sideways);

/** Runs in the page: waits for an answer other than `previous`, or for an error. */
async function outcome(previous) {
  await customElements.whenDefined("viewfold-demo");
  const demo = document.querySelector("viewfold-demo");
  for (;;) {
    const error = demo.shadowRoot.querySelector("[role=alert]").textContent;
    if (error) return { error };
    const drawn = demo.shadowRoot.querySelector("canvas:not([hidden])");
    if (drawn && demo.prediction.azimuth !== previous) return demo.prediction;
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}

const findInput = () =>
  document.querySelector("viewfold-demo").shadowRoot.querySelector("input[type=file]");

async function mainPath(t, { go, evaluate, choose }) {
  const server = await serve();
  t.after(server.close);
  await go(server.url);
  const first = await evaluate(outcome, -1);
  assertSameAnswer(first, expected, "the first sample");
  await choose(sideways);
  assertSameAnswer(await evaluate(outcome, first.azimuth), turned, "a camera's JPEG");
}

/** A browser that is not installed is skipped, except in CI. */
function needing(...program) {
  try {
    return { path: findProgram(...program), timeout: 120_000 };
  } catch (error) {
    if (process.env.CI) throw error;
    return { skip: error.message };
  }
}

const firefox = needing("FIREFOX", "firefox-esr", "firefox");
test("Firefox, over WebDriver BiDi", firefox, async (t) => {
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: firefox.path });
  t.after(() => browser.close());
  const [page] = await browser.pages();
  await mainPath(t, {
    go: (url) => page.goto(url),
    evaluate: (...args) => page.evaluate(...args),
    choose: async (path) => (await page.evaluateHandle(findInput)).uploadFile(path),
  });
});

const webkit = needing("WEBKIT_DRIVER", "WebKitWebDriver");
test("WebKit, over WebDriver", webkit, async (t) => {
  const free = await serve();
  free.close();
  // WebKitGTK has no headless mode. The group is so that the display ends with the driver.
  const command = ["-a", webkit.path, `--port=${new URL(free.url).port}`];
  const driver = spawn("xvfb-run", command, { detached: true, stdio: "ignore" });
  t.after(() => process.kill(-driver.pid));
  const post = async (path, body) => {
    const response = await fetch(free.url + path, { method: "POST", body: JSON.stringify(body) });
    const { value } = await response.json();
    assert.ok(response.ok, JSON.stringify(value));
    return value;
  };
  while (!(await fetch(`${free.url}status`).catch(() => false))) await sleep(50, null, t);
  const { sessionId } = await post("session", { capabilities: {} });
  const call = (path, body) => post(`session/${sessionId}/${path}`, body);
  const evaluate = (code, ...args) =>
    call("execute/sync", { script: `return (${code})(...arguments)`, args });
  await mainPath(t, {
    go: (url) => call("url", { url }),
    evaluate,
    choose: async (text) =>
      call(`element/${Object.values(await evaluate(findInput))[0]}/value`, { text }),
  });
});
