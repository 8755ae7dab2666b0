// Trained manifolds, detection and the "How it works" view, in the browser.

import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import sharp from "sharp";
import { assertAccessible, host, library, next, upload, visit } from "../support/browser.mjs";
import {
  assertSameAnswer,
  examples,
  execute,
  parseLines,
  predict,
  program,
} from "../support/command.mjs";
import { folder, keep, plain, samplePath, samples } from "../support/photos.mjs";

const sample = (file) => samplePath({ file });
const SCOOTER = sample("scooter-105.jpg");
const half = async (file, left) => ({
  input: await sharp(sample(file)).resize(800, 600, { fit: "fill" }).toBuffer(),
  left,
  top: 0,
});
const halves = [await half("bus.jpg", 0), await half("chair.jpg", 800)];
const PAIR = await keep("pair.jpg", plain(1600, 600).composite(halves).jpeg());

// Two objects: the scooter's turn, and a "flipped" one that is the same turn upside down.
for (const category of ["scooter", "flipped"]) {
  mkdirSync(join(folder, "objects", category, "one"), { recursive: true });
}
for (let azimuth = 0; azimuth < 360; azimuth += 30) {
  const photo = sample(`scooter-${String(azimuth).padStart(3, "0")}.jpg`);
  await keep(`objects/scooter/one/${azimuth}.jpg`, sharp(photo).resize(160).jpeg());
  await keep(`objects/flipped/one/${azimuth}.jpg`, sharp(photo).resize(160).flip().jpeg());
}

async function train(name, options) {
  const model = join(folder, `${name}.vfm`);
  await execute(program, ["train", join(folder, "objects"), "-o", model, ...options.split(" ")]);
  return model;
}

const blobOf = (page, path) =>
  page.evaluateHandle(
    (text) => new Blob([Uint8Array.fromBase64(text)]),
    readFileSync(path, "base64"),
  );

test("the library", async (t) => {
  const page = await visit(t, await host(t, { html: "" }));
  const ask = await library(page);
  const use = async (path) =>
    page.evaluate(
      async (model) => {
        globalThis.viewfold?.close();
        globalThis.viewfold = await (await import("/viewfold.js")).load({ model });
      },
      await blobOf(page, path),
    );
  const detect = async (path, options) =>
    page.evaluate(
      ([photo, options]) => settle(viewfold.detect(photo, options)),
      [await blobOf(page, path), options],
    );

  await t.test("detect() agrees with the command line", async () => {
    const byPlace = (found) => found.toSorted((a, b) => a.box.x - b.box.x);
    const found = byPlace(await detect(PAIR));
    const { stdout } = await execute(program, ["detect", "--json", PAIR]);
    assert.deepEqual(
      found.map(({ category }) => category),
      ["bus", "chair"],
    );
    for (const [at, expected] of byPlace(parseLines(stdout)).entries()) {
      assertSameAnswer(found[at], expected);
      assert.ok(Math.abs(found[at].box.x - expected.box.x) < 30);
    }
    assert.deepEqual(await detect(await keep("blank.png", plain(90, 90).png())), []);
    assert.match((await detect(PAIR, { threshold: 2 })).error, /between 0 and 1/);
  });

  await t.test("every solver's model answers as the command line does", async () => {
    const solvers = "view instance category grassmann intersection iterative nearest";
    for (const solver of solvers.split(" ")) {
      const model = await train(solver, `--solver ${solver} --detector=false`);
      await use(model);
      const [found, [expected]] = [await ask(SCOOTER), await predict("--model", model, SCOOTER)];
      assertSameAnswer(found, expected, solver);
      assert.deepEqual([found.category, found.instance], ["scooter", expected.instance]);
    }
    assert.match((await detect(SCOOTER)).error, /without a detector/);
  });

  await t.test("add() gives an object a style, and so an azimuth", async () => {
    await use(join(folder, "view.vfm"));
    const chair = sample("chair.jpg");
    await page.evaluate(
      (photo) => viewfold.add(photo, { category: "seat" }),
      await blobOf(page, chair),
    );
    const { category, azimuth } = await ask(chair);
    assert.deepEqual([category, typeof azimuth], ["seat", "number"]);
    assert.equal((await ask(SCOOTER)).category, "scooter");
  });

  await t.test("a model with depth needs it, and reads it", async () => {
    const relief = (photo) => sharp(photo).toColourspace("grey16");
    for (const category of ["scooter", "flipped"]) {
      for (let azimuth = 0; azimuth < 360; azimuth += 30) {
        const stem = `objects/${category}/one/${azimuth}`;
        await keep(`${stem}-depth.png`, relief(join(folder, `${stem}.jpg`)).png());
      }
    }
    await use(await train("depth", "--channels depth"));
    const stem = join(folder, "objects/flipped/one/120");
    const { data, info } = await relief(`${stem}-depth.png`)
      .raw({ depth: "ushort" })
      .toBuffer({ resolveWithObject: true });
    const values = [...new Uint16Array(data.buffer, data.byteOffset, data.length / 2)];
    const found = await page.evaluate(
      ([photo, values, { width, height }]) =>
        viewfold.predict(photo, { depth: { data: Uint16Array.from(values), width, height } }),
      [await blobOf(page, `${stem}.jpg`), values, info],
    );
    assertSameAnswer(found, { category: "flipped", azimuth: 120 });
    assert.match((await ask(`${stem}.jpg`)).error, /needs the photo's depth map/);
  });
});

test("the page", async (t) => {
  const page = await visit(t, await host(t), { viewport: { width: 360, height: 740 } });
  await next(page);
  const choose = (files) => page.locator("viewfold-demo input[type=file]").setInputFiles(files);
  const curve = () => page.locator(".space .curve").getAttribute("points");

  await t.test("shows the other objects, and answers the one that is chosen", async () => {
    const first = await upload(page, PAIR);
    await page.getByRole("button", { name: "Other objects" }).click();
    await page.getByRole("button", { name: "Other objects: 1" }).waitFor();
    await page.locator(".others button").click();
    assert.deepEqual([first.category, (await next(page)).category].sort(), ["bus", "chair"]);
    await assertAccessible(page);
  });

  await t.test("explains a photo, on demand", async () => {
    assert.ok(!page.asked.some((url) => /tools.*\.wasm/.test(url)));
    await page.getByRole("button", { name: "How it works" }).click();
    await page.locator(".space").waitFor();
    await choose(sample("chair.jpg"));
    await page.getByText(/Here chair at \d+° wins/).waitFor();
    assert.equal(await page.locator(".energies .won").count(), 1);
    assert.equal(await page.locator(".steps canvas").count(), 2);
    await page.locator(".space li").getByText("sofa").waitFor();
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    await assertAccessible(page);
  });

  await t.test("turns the style space by pointer and by keyboard", async () => {
    const [plot, seen] = [page.locator(".space svg"), [await curve()]];
    await plot.dragTo(plot, { targetPosition: { x: 30, y: 30 } });
    seen.push(await curve());
    await plot.press("ArrowLeft");
    assert.equal(new Set([...seen, await curve()]).size, 3);
  });

  await t.test("explains a trained model, with or without a style space", async () => {
    await choose(join(folder, "view.vfm"));
    await page.locator(".space li").getByText("flipped").waitFor();
    assert.equal(await page.locator(".space .bead").count(), 32);
    await choose(join(folder, "instance.vfm"));
    await page.getByRole("heading", { name: "No style space" }).waitFor();
  });
});

test("the commands in docs/manifold.md", async () => {
  copyFileSync(SCOOTER, join(folder, "photo.jpg"));
  copyFileSync(sample(samples.photos[0].file), join(folder, "new.jpg"));
  const script = `viewfold() { "$PROGRAM" "$@"; }\n${examples("docs/manifold.md", "sh").join("")}`;
  const env = { ...process.env, PROGRAM: program };
  const { stdout } = await execute("sh", ["-ec", script], { cwd: folder, env });
  assert.match(stdout, /photo\.jpg: scooter/);
});
