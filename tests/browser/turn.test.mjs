// The turn between two photos: the library and the page.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import sharp from "sharp";
import { assertAccessible, host, library, next, visit } from "../support/browser.mjs";
import { execute, program } from "../support/command.mjs";
import { keep, plain, samplePath } from "../support/photos.mjs";

const scooter = (azimuth) =>
  samplePath({ file: `scooter-${String(azimuth).padStart(3, "0")}.jpg` });
const CAT = samplePath({ file: "cat.jpg" });
const fetchedTools = (page) => page.asked.some((url) => /tools.*\.wasm/.test(url));

function assertNear(actual, expected, degrees) {
  assert.ok(
    actual !== null && Math.abs(actual - expected) <= degrees,
    `${actual} is not ${expected}`,
  );
}

test("turn() and chain()", async (t) => {
  const page = await visit(t, await host(t, { html: "" }));
  await library(page);
  const hand = (paths) =>
    page.evaluate(
      (texts) => {
        const bytes = (text) => Uint8Array.fromBase64(text);
        globalThis.photos = texts.map((text) => new Blob([bytes(text)]));
      },
      paths.map((path) => readFileSync(path, "base64")),
    );
  const turn = async (paths, options) => {
    await hand(paths);
    return page.evaluate((options) => settle(viewfold.turn(...photos, options)), options);
  };

  await t.test("downloads on demand, and agrees with the command line", async () => {
    assert.ok(!fetchedTools(page));
    const paths = [scooter(45), scooter(60)];
    const { stdout } = await execute(program, ["turn", "--json", ...paths]);
    assertNear((await turn(paths)).turn, JSON.parse(stdout).turn, 1.5);
    assert.ok(fetchedTools(page));
  });

  await t.test("draws in a phone photo's own pixels", async () => {
    const large = await keep("large.jpg", sharp(scooter(60)).resize(4000).jpeg());
    const zoom = 4000 / (await sharp(scooter(45)).metadata()).width;
    const { turn: degrees, drawing } = await turn([scooter(45), large], { drawing: true });
    assertNear(degrees, 15, 5);
    for (const { first, second } of drawing.clusters) assertNear(second[1], first[1] * zoom, 200);
    assert.equal(drawing.clusters.length, 6);
  });

  await t.test("gives null with the reason, and refuses bad input", async () => {
    const blank = await keep("blank.png", plain(90, 90).png());
    assert.equal((await turn([scooter(0), CAT])).reason, "too-little-in-common");
    assert.equal((await turn([blank, CAT])).reason, "nothing-to-follow");
    assert.match((await turn([CAT, CAT], { method: "magic" })).error, /no method "magic"/);
    const boxes = [undefined, { x: 9000, y: 0, width: 9, height: 9 }];
    assert.match((await turn([CAT, CAT], { boxes })).error, /outside/);
    const aborted = () =>
      viewfold.turn(...photos, { signal: AbortSignal.abort() }).catch(({ name }) => name);
    assert.equal(await page.evaluate(aborted), "AbortError");
  });

  await t.test("a chain adds up its frames until it is closed", async () => {
    await hand([30, 45, 60, 75, 90].map(scooter));
    const [last, closed] = await page.evaluate(async () => {
      const chain = await viewfold.chain();
      const steps = [];
      for (const photo of photos) steps.push(await chain.push(photo));
      chain.close();
      return [steps.at(-1), await settle(chain.push(photos[0]))];
    });
    assertNear(last.turned, 60, 15);
    assert.equal(closed.code, "closed");
  });
});

test("the two-photo view", async (t) => {
  const page = await visit(t, await host(t), { viewport: { width: 360, height: 740 } });
  await next(page);
  const result = page.locator(".turn .result");
  const choose = (files) => page.locator("viewfold-demo input[type=file]").setInputFiles(files);

  await t.test("opens on a sample, with its matches and clusters drawn", async () => {
    await page.getByRole("button", { name: "Two photos" }).click();
    await result.getByText(/^Turned 1\d°\s±\s\d+°$/).waitFor();
    await result.getByText(/^Clockwise/).waitFor();
    assert.equal(await page.locator(".clusters circle").count(), 12);
    assert.ok(await page.locator(".matches .line").isVisible());
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    await assertAccessible(page);
  });

  await t.test("swaps", async () => {
    await page.getByRole("button", { name: "Swap" }).click();
    await result.getByText(/^Anticlockwise/).waitFor();
  });

  await t.test("takes photos one by one, shows names as text, and explains a null", async () => {
    await choose({ name: "<img src=x>.jpg", mimeType: "image/jpeg", buffer: readFileSync(CAT) });
    await result.getByText("Now choose the other photo").waitFor();
    await page.locator(".caption").getByText("<img src=x>.jpg").waitFor();
    await choose(scooter(90));
    await result.getByText(/too little in common/).waitFor();
  });

  await t.test("goes on after a bad file", async () => {
    await choose({ name: "bad.jpg", mimeType: "image/jpeg", buffer: Buffer.from("no picture") });
    assert.ok((await next(page)).error);
    await choose([scooter(120), scooter(135)]);
    await result.getByText(/^Clockwise/).waitFor();
  });
});
