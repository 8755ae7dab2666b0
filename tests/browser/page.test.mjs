// The built page, as a visitor uses it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import sharp from "sharp";
import { assertAccessible, host, next, saved, until, upload, visit } from "../support/browser.mjs";
import { angleBetween, assertSameAnswer, predict } from "../support/command.mjs";
import { keep, PHOTO, plain, samplePath, samples } from "../support/photos.mjs";

const [expected] = await predict(PHOTO);
const { width, height } = await sharp(PHOTO).metadata();

async function answeredPage(t, options) {
  const page = await visit(t, await host(t), options);
  assertSameAnswer(await next(page), expected, "the first sample");
  await page.locator("canvas").waitFor();
  return page;
}

/** Turns shares of the photo's width and height into a point on the screen. */
async function pointer(page) {
  const sheet = await page.locator(".sheet").boundingBox();
  return (across, down) => ({
    x: sheet.x + across * sheet.width,
    y: sheet.y + down * sheet.height,
  });
}

/** The next answer whose box has these edges, as shares of the photo. */
function boxed(page, ...edges) {
  return until(page, ({ box }) => {
    const found = [box.x / width, box.y / height];
    found.push(found[0] + box.width / width, found[1] + box.height / height);
    return found.every((edge, index) => Math.abs(edge - edges[index]) < 0.01);
  });
}

const drawing = (page) => page.locator("canvas").evaluate((canvas) => canvas.toDataURL());

test("a chosen photo gets the command line's answer, and nothing leaves the origin", async (t) => {
  const page = await answeredPage(t);
  const methods = new Set();
  page.on("request", (request) => methods.add(request.method()));
  const mirrored = await keep("mirrored.png", sharp(PHOTO).flop().png());
  const [{ image, ...command }] = await predict(mirrored);
  const answer = await upload(page, mirrored);
  assertSameAnswer(answer, command, image);
  assert.deepEqual(Object.keys(answer).sort(), Object.keys(command).sort());
  assert.ok(angleBetween(answer.azimuth, expected.azimuth) > 20, "the mirror faces another way");

  const words = `${answer.category}, seen from the [a-z ]+, ${Math.round(answer.azimuth) % 360}°`;
  await page
    .getByRole("status")
    .filter({ hasText: new RegExp(words) })
    .waitFor();
  assert.match(await page.locator("[part=answer]").innerText(), /\d+% sure.*\d+\sms/);
  assert.equal(await page.locator("[part=ranking] li").count(), 4);
  const { origin } = new URL(page.url());
  assert.deepEqual(
    page.asked.filter((url) => new URL(url).origin !== origin),
    [],
  );
  assert.deepEqual(
    [...methods].filter((method) => method !== "GET"),
    [],
  );

  for (const type of ["drop", "paste"]) {
    await t.test(`a ${type} anywhere on the page is answered`, async () => {
      await page.evaluate(
        ([type, bytes]) => {
          const data = new DataTransfer();
          data.items.add(new File([new Uint8Array(bytes)], "photo.jpg"));
          const init = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
          document.body.dispatchEvent(
            new (type === "drop" ? DragEvent : ClipboardEvent)(type, init),
          );
        },
        [type, [...readFileSync(PHOTO)]],
      );
      assertSameAnswer(await next(page), expected);
    });
  }

  await t.test("a newer photo cancels an older one", async () => {
    await page.locator("viewfold-demo").evaluate(async (demo, url) => {
      const photo = await (await fetch(url)).blob();
      await Promise.all([demo.open(new Blob(["no picture"])), demo.open(photo)]);
    }, `samples/${samples.photos[0].file}`);
    assertSameAnswer(await next(page), expected);
    assert.deepEqual(await page.evaluate(() => events), []);
  });

  await t.test("'none of these' lists what is known, and a pick still gets an angle", async () => {
    const blank = await upload(page, await keep("blank.png", plain(320, 240).png()));
    assert.equal(blank.category, null);
    assert.equal(await page.locator("[part=category]").innerText(), "none of these");
    await page.getByText(/It knows: .*bicycle.*sofa/).waitFor();
    await page.getByLabel("Treat it as").selectOption("car");
    const picked = await next(page);
    assert.equal(picked.category, "car");
    assert.equal(typeof picked.azimuth, "number");
  });

  await t.test("every sample is credited, and answered as on the command line", async () => {
    const answers = await predict(...samples.photos.map(samplePath));
    for (const [index, { title, credit, licence }] of samples.photos.entries()) {
      await page.getByRole("button", { name: title, exact: true }).click();
      assertSameAnswer(await next(page), answers[index], title);
      assert.ok(
        (await page.locator("[part=credit]").textContent()).includes(`${credit} (${licence})`),
      );
    }
  });

  await t.test("the slider turns the object, with the estimate beside the truth", async () => {
    await page.getByRole("button", { name: samples.strip.title }).click();
    await next(page);
    const slider = page.getByRole("slider");
    await slider.press("ArrowRight");
    const answer = await next(page);
    const frame = samples.strip.frames[await slider.inputValue()];
    assertSameAnswer(answer, (await predict(samplePath(frame)))[0]);
    const estimate = answer.azimuth === null ? "none" : `${Math.round(answer.azimuth) % 360}°`;
    const reading = `true ${Math.round(frame.azimuth)}° estimate ${estimate}`;
    assert.equal(await page.locator("[part=strip] p").textContent(), reading);
  });
});

test("the box and the tools", async (t) => {
  const page = await answeredPage(t, { permissions: ["clipboard-read", "clipboard-write"] });
  const at = await pointer(page);
  const move = ({ x, y }) => page.mouse.move(x, y);

  await t.test("the answer follows a box while the mouse is still drawing it", async () => {
    await move(at(0.3, 0.3));
    await page.mouse.down();
    await move(at(0.6, 0.6));
    await boxed(page, 0.3, 0.3, 0.6, 0.6);
    await move(at(0.8, 0.8));
    const answer = await boxed(page, 0.3, 0.3, 0.8, 0.8);
    await page.mouse.up();
    assertSameAnswer(answer, (await predict("--box", Object.values(answer.box).join(), PHOTO))[0]);
  });

  await t.test("a drawn box moves, and resizes by a corner", async () => {
    for (const [from, to, edges] of [
      [at(0.5, 0.5), at(0.4, 0.4), [0.2, 0.2, 0.7, 0.7]],
      [at(0.2, 0.7), at(0.1, 0.9), [0.1, 0.2, 0.7, 0.9]],
    ]) {
      await move(from);
      await page.mouse.down();
      await move(to);
      await page.mouse.up();
      assert.ok(await boxed(page, ...edges));
    }
  });

  await t.test("the keyboard moves, resizes and resets the box", async () => {
    await page.locator("[part=tab]").last().focus();
    await page.keyboard.press("Tab");
    await page.keyboard.press("ArrowRight");
    await boxed(page, 0.12, 0.2, 0.72, 0.9);
    await page.keyboard.press("Shift+ArrowUp");
    await boxed(page, 0.12, 0.2, 0.72, 0.88);
    await page.keyboard.press("Escape");
    assertSameAnswer(await next(page), expected);
    assert.ok(await page.getByRole("button", { name: "Reset box" }).isDisabled());
  });

  await t.test("the keyboard opens the chooser", async () => {
    const chooser = page.waitForEvent("filechooser");
    await page.getByRole("button", { name: "Choose a photo" }).press("Enter");
    await (await chooser).setFiles(PHOTO);
    assertSameAnswer(await next(page), expected);
  });

  await t.test("the HOG is drawn over the photo, and taken off again", async () => {
    const toggle = async () => {
      await page.getByRole("button", { name: "Show HOG" }).press("Space");
      await next(page);
      await page.evaluate(() => new Promise(requestAnimationFrame));
      return drawing(page);
    };
    const [on, off, again] = [await toggle(), await toggle(), await toggle()];
    assert.ok(on !== off && on === again);
    await toggle();
  });

  await t.test("the picture is saved and copied as a PNG, with the arrow on it", async () => {
    const png = await saved(page, "Save PNG");
    const { format, width: across } = await sharp(png).metadata();
    assert.equal(format, "png");
    const rgb = await sharp(png).removeAlpha().raw().toBuffer();
    const accent = rgb.filter((_, i) => i % 3 === 0 && rgb.readUIntBE(i, 3) === 0x0b5fdc);
    assert.ok(accent.length > 2000, `${accent.length} pixels are of the accent colour`);
    await page.getByRole("button", { name: "Copy PNG" }).click();
    await page.getByRole("button", { name: "Copied" }).waitFor();
    const copied = await page.evaluate(async () => {
      const [item] = await navigator.clipboard.read();
      return (await createImageBitmap(await item.getType("image/png"))).width;
    });
    assert.equal(copied, across);
  });

  await t.test("axe finds nothing", async () => {
    await page.getByText("Put this on your site").click();
    await assertAccessible(page);
  });
});

test("on a dark phone the answer is on the first screen, and a finger draws the box", async (t) => {
  const viewport = { width: 360, height: 640 };
  const page = await answeredPage(t, {
    viewport,
    hasTouch: true,
    isMobile: true,
    colorScheme: "dark",
  });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width);
  const answer = await page.locator("[part=answer]").boundingBox();
  assert.ok(answer.y + answer.height < viewport.height);
  const at = await pointer(page);
  const devtools = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) =>
    devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", at(0.4, 0.4));
  await touch("touchMove", at(0.55, 0.45));
  await touch("touchMove", at(0.6, 0.9));
  await boxed(page, 0.4, 0.4, 0.6, 0.9);
  await touch("touchEnd");
  const tabs = page.locator("[part=tabs]");
  assert.ok(await tabs.evaluate((bar) => bar.scrollWidth <= bar.clientWidth));

  // An upward swipe scrolls, and leaves the box as it was.
  await touch("touchStart", at(0.2, 0.9));
  for (const down of [0.8, 0.6, 0.3]) await touch("touchMove", at(0.25, down));
  await touch("touchEnd");
  await page.waitForFunction(() => scrollY > 0);
  await boxed(page, 0.4, 0.4, 0.6, 0.9);
  await assertAccessible(page);
});

test("the panel writes snippets that work on another site", async (t) => {
  const url = await host(t, { headers: { "access-control-allow-origin": "*" } });
  const page = await visit(t, url);
  const photo = samples.photos[1];
  const [lite] = await predict("--model", "lite", samplePath(photo));
  await page.getByText("Put this on your site").click();
  await page.locator("[name=model]").selectOption("lite");
  await page.getByLabel("Compact").check();
  await page.getByLabel("Start photo").fill(`${url}samples/${photo.file}#"><b>bold</b>`);
  for (const form of ["script", "iframe"]) {
    await page.locator("[name=form]").selectOption(form);
    const html = await page.locator("#snippet").inputValue();
    // The iframe is for a site that allows no scripts.
    const headers = form === "iframe" ? { "content-security-policy": "script-src 'none'" } : {};
    const site = await visit(t, await host(t, { html, headers }));
    const frame = site.frames().at(-1);
    await frame.locator("viewfold-demo[compact] canvas").waitFor();
    assertSameAnswer(await next(frame), lite, form);
    assert.equal(await site.getByText("bold").count(), 0);
  }
});
