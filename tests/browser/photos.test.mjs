// Photos as people have them. The page, the library and the command line must agree on each.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import sharp from "sharp";
import { ELEMENT, host, library, upload, visit } from "../support/browser.mjs";
import {
  assertSameAnswer,
  data,
  execute,
  needsData,
  predict,
  program,
} from "../support/command.mjs";
import {
  bmp,
  boastfulPng,
  heic,
  keep,
  oriented,
  PHOTO,
  pixels,
  plain,
} from "../support/photos.mjs";

const [clean] = await predict(PHOTO);
const { width, height } = await sharp(PHOTO).metadata();

/** Notes the largest canvas that is made, and counts the files that are decoded. */
function spy() {
  globalThis.seen = { canvas: 0, decodes: 0 };
  const { getContext } = OffscreenCanvas.prototype;
  OffscreenCanvas.prototype.getContext = function (...args) {
    seen.canvas = Math.max(seen.canvas, this.width * this.height);
    return getContext.apply(this, args);
  };
  const decode = createImageBitmap;
  globalThis.createImageBitmap = (source, ...args) => {
    if (source instanceof Blob) seen.decodes += 1;
    return decode(source, ...args);
  };
}

async function bench(t, options) {
  const html = `${ELEMENT}<viewfold-demo samples="none"></viewfold-demo>`;
  const page = await visit(t, await host(t, { html }), { inPage: spy, inWorker: spy, ...options });
  const api = await library(page);
  const inBrowser = async (path) => ({ page: await upload(page, path), api: await api(path) });
  const everywhere = async (path) => ({
    ...(await inBrowser(path)),
    command: (await predict(path))[0],
  });
  return { page, api, inBrowser, everywhere };
}

function assertAllSame(answers, expected, path) {
  for (const [where, answer] of Object.entries(answers)) {
    assertSameAnswer(answer, expected, `${basename(path)} in the ${where}`);
  }
}

function assertBoxNear(box, expected, tolerance) {
  for (const [key, value] of Object.entries(expected)) {
    assert.ok(Math.abs(box[key] - value) <= tolerance, `${key} is ${box[key]}, not ${value}`);
  }
}

const scaled = (box, by) => Object.fromEntries(Object.entries(box).map(([k, v]) => [k, v * by]));

/** The photo with a clear border, under which lies a loud pattern. */
async function withClearBorder() {
  const border = { top: 40, bottom: 40, left: 60, right: 60, background: "#0000" };
  const { data: rgba, ...size } = await pixels(
    await sharp(PHOTO).ensureAlpha().extend(border).png().toBuffer(),
  );
  for (let at = 0; at < rgba.length; at += 4) {
    if (rgba[at + 3] === 0) rgba[at + (at % 96 < 48 ? 0 : 1)] = 255;
  }
  return () => sharp(rgba, { raw: { ...size, channels: 4 } });
}

test("formats", async (t) => {
  const { api, inBrowser, everywhere } = await bench(t);

  await t.test("all eight EXIF orientations, with the box in upright pixels", async () => {
    for (let orientation = 1; orientation <= 8; orientation += 1) {
      const path = await keep(`exif-${orientation}.jpg`, oriented(PHOTO, orientation));
      const answers = { ...(await everywhere(path)), boxed: await api(path, { box: clean.box }) };
      assertAllSame(answers, clean, path);
      for (const { box } of Object.values(answers)) assertBoxNear(box, clean.box, width * 0.1);
    }
  });

  await t.test("colour formats, whatever the name says", async () => {
    const variants = {
      "palette.png": sharp(PHOTO).png({ palette: true, effort: 1 }),
      "16-bit.png": sharp(PHOTO).toColourspace("rgb16").png(),
      "progressive.jpg": sharp(PHOTO).jpeg({ progressive: true, quality: 92 }),
      "cmyk.jpg": sharp(PHOTO).toColourspace("cmyk").jpeg({ quality: 92 }),
      "lossy.webp": sharp(PHOTO).webp({ quality: 92, effort: 0 }),
      "photo.gif": sharp(PHOTO).gif({ effort: 1 }),
      "photo.bmp": await bmp(PHOTO),
      "really-jpeg.png": readFileSync(PHOTO),
      "no-extension": readFileSync(PHOTO),
    };
    for (const [name, content] of Object.entries(variants)) {
      assertAllSame(await everywhere(await keep(name, content)), clean, name);
    }
    const avif = await keep("photo.avif", sharp(PHOTO).avif({ quality: 80, effort: 0 }));
    assertAllSame(await inBrowser(avif), clean, avif);
  });

  await t.test("a grey PNG", async () => {
    const grey = await keep("grey.png", sharp(PHOTO).toColourspace("b-w").png());
    const [expected] = await predict(
      await keep("rgb.png", sharp(grey).toColourspace("srgb").png()),
    );
    assertAllSame(await everywhere(grey), expected, grey);
  });

  await t.test("transparency is white, whatever hides under it", async () => {
    const clear = await withClearBorder();
    const white = await everywhere(
      await keep("white.png", clear().flatten({ background: "#fff" }).png()),
    );
    const variants = {
      "clear.png": clear().png(),
      "clear.webp": clear().webp({ lossless: true, exact: true, effort: 0 }),
    };
    for (const [name, content] of Object.entries(variants)) {
      const answers = await everywhere(await keep(name, content));
      assertAllSame(answers, white.command, name);
      for (const [where, answer] of Object.entries(answers)) {
        assert.deepEqual({ ...answer, image: name }, { ...white[where], image: name }, where);
      }
    }
  });
});

test("large photos", async (t) => {
  const { page, api, everywhere } = await bench(t);

  await t.test("a camera's JPEG is upright in all eight orientations", async () => {
    const large = await sharp(PHOTO).resize(2200).jpeg({ quality: 92 }).toBuffer();
    for (let orientation = 1; orientation <= 8; orientation += 1) {
      const answer = await api(await keep("camera.jpg", oriented(large, orientation)));
      assertSameAnswer(answer, clean, `orientation ${orientation}`);
      assertBoxNear(answer.box, scaled(clean.box, 2200 / width), 2200 * 0.1);
    }
  });

  await t.test("48 megapixels", async () => {
    const by = Math.sqrt(48e6 / (width * height));
    const huge = sharp(PHOTO).resize(Math.ceil(width * by), null, { kernel: "linear" });
    const path = await keep("48mp.jpg", huge.jpeg({ quality: 70, optimiseCoding: false }));
    const answers = await everywhere(path);
    assertAllSame(answers, clean, path);
    assertBoxNear(answers.page.box, scaled(clean.box, by), width * by * 0.1);
  });

  await t.test("a small box in a panorama is cropped from the full-resolution pixels", async () => {
    const small = await keep("small.png", sharp(PHOTO).resize(240).png());
    const [left, top] = [14_000, 1_000];
    const wide = plain(20_000, 1_600).composite([{ input: small, left, top }]);
    const path = await keep("panorama.jpg", wide.jpeg({ quality: 95, optimiseCoding: false }));
    const box = scaled(clean.box, 240 / width);
    Object.assign(box, { x: box.x + left, y: box.y + top });
    const [command] = await predict("--box", Object.values(box).join(), path);
    const answer = await api(path, { box });
    assertSameAnswer(answer, command);
    assertSameAnswer(answer, clean);
    assertBoxNear(answer.box, box, 0.01);
    assert.equal((await upload(page, path)).error, undefined);
    assert.match((await api(path, { box: { ...box, x: 20_000 } })).error, /outside/);
  });

  await t.test("no large canvas was made, and the page's thread decoded nothing", async () => {
    assert.ok((await page.workers()[0].evaluate(() => seen.canvas)) < 1.4e6);
    assert.deepEqual(await page.evaluate(() => seen), { canvas: 0, decodes: 0 });
  });
});

test("bad input gets a clear error, and the next photo works", async (t) => {
  const { page, api, inBrowser, everywhere } = await bench(t);
  const half = (bytes) => bytes.subarray(0, bytes.length >> 1);
  const cases = {
    "empty.jpg": [Buffer.alloc(0), /empty/],
    "cut.jpg": [half(readFileSync(PHOTO)), /cut short/],
    "cut-large.jpg": [half(await sharp(PHOTO).resize(2200).jpeg().toBuffer()), /cut short/],
    "cut.png": [half(await sharp(PHOTO).png().toBuffer()), /cut short/],
    "notes.jpg": [Buffer.from("This is not a picture at all."), /not a picture/],
    "phone.jpg": [await heic(), /HEIC.*JPEG/],
  };
  for (const [name, [bytes, message]] of Object.entries(cases)) {
    await t.test(name, async () => {
      const { command, ...browser } = await everywhere(await keep(name, bytes));
      assert.match(command.error, name === "phone.jpg" ? /HEIC/ : /\w/);
      for (const { code, error } of Object.values(browser)) {
        assert.equal(code, "input");
        assert.match(error, message);
      }
      assert.match(await page.getByRole("alert").innerText(), message);
      assert.equal(await page.locator("viewfold-demo").evaluate((demo) => demo.prediction), null);
      assertAllSame(await inBrowser(PHOTO), clean, PHOTO);
      assert.equal(await page.locator("[part=error]").textContent(), "");
    });
  }

  await t.test("too many pixels are refused from the header, without decoding", async () => {
    const path = await keep("bomb.png", await boastfulPng(30_000));
    const decodes = () => page.workers()[0].evaluate(() => seen.decodes);
    const before = await decodes();
    for (const { error } of Object.values(await inBrowser(path))) {
      assert.match(error, /30000 x 30000.*250 megapixels/);
    }
    assert.equal(await decodes(), before);
    if (process.platform !== "linux") return;
    const capped = execute("prlimit", ["--data=200000000", program, "predict", path]);
    await assert.rejects(capped, ({ stdout, stderr }) =>
      /250 (megapixels|million)/.test(stdout + stderr),
    );
  });

  await t.test("a box that is empty or outside", async () => {
    for (const box of [
      { x: 10, y: 10, width: 0, height: 50 },
      { x: width + 1, y: 0, width: 50, height: 50 },
      { x: Number.NaN, y: 0, width: 50, height: 50 },
    ]) {
      assert.match((await api(PHOTO, { box })).error, /box/i);
    }
    assertSameAnswer(await api(PHOTO), clean);
  });
});

test("the library takes every kind of source", async (t) => {
  const { page } = await bench(t);
  const path = `samples/${basename(PHOTO)}`;
  const { good, bad } = await page.evaluate(
    async ([own, foreign]) => {
      const drawn = async (src) => {
        const img = Object.assign(new Image(), { src });
        await img.decode();
        const canvas = document.createElement("canvas");
        Object.assign(canvas, { width: img.width, height: img.height });
        const context = canvas.getContext("2d");
        context.drawImage(img, 0, 0);
        return { img, canvas, context };
      };
      const { img, canvas, context } = await drawn(own);
      const video = Object.assign(document.createElement("video"), { muted: true });
      video.srcObject = canvas.captureStream();
      context.drawImage(img, 0, 0);
      await video.play();
      const bitmap = await createImageBitmap(img);
      const tainted = await drawn(foreign);
      const ask = async (sources) => {
        for (const name in sources) sources[name] = await settle(viewfold.predict(sources[name]));
        return sources;
      };
      const loading = Object.assign(new Image(), { src: `${own}?again` });
      const imageData = context.getImageData(0, 0, img.width, img.height);
      const short = { data: new Uint8Array(7), width: 2000, height: 2000 };
      return {
        bad: await ask({ canvas: tainted.canvas, img: tainted.img, short, unloaded: new Image() }),
        good: await ask({ loading, img, canvas, video, bitmap, sameBitmap: bitmap, imageData }),
      };
    },
    [path, (await host(t)) + path],
  );
  assertAllSame(good, clean, PHOTO);
  assert.match(bad.canvas.error, /tainted.*CORS/);
  assert.match(bad.img.error, /tainted.*CORS/);
  assert.match(bad.short.error, /16000000|16,000,000/);
  assert.match(bad.unloaded.error, /no picture/);
});

test("the browser and the command line agree on every snapshot", needsData, async (t) => {
  const folder = join(data, "snapshots");
  const names = readdirSync(folder).filter((name) => !name.endsWith(".csv"));
  const answers = await predict(...names.map((name) => join(folder, name)));
  assert.ok(answers.length > 0);
  const { api } = await bench(t);
  for (const answer of answers) assertSameAnswer(await api(answer.image), answer, answer.image);
});
