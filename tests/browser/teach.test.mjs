// The Live and Teach views, through Chromium's fake camera and from files.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchChromium } from "../../pkg-scripts/lib/browsers.mjs";
import { assertAccessible, ELEMENT, host, next, saved, until, visit } from "../support/browser.mjs";
import { angleBetween, assertSameAnswer, predict } from "../support/command.mjs";
import { fakeCamera, scooterAt, TURN, turnVideo } from "../support/films.mjs";
import { keep, plain, samplePath } from "../support/photos.mjs";

const TURN_MS = 4800;
const NAME = "<img src=x onerror=alert(1)>";
const WEDGE = "v 0 0 2\nv 1 0 -1\nv -1 0 -1\nv 0 1 -1\nf 1 2 3\nf 1 2 4\nf 1 3 4\nf 2 3 4\n";

const browser = await launchChromium(await fakeCamera(TURN.map(scooterAt), 5));
after(() => browser.close());

/** Runs in the page: keeps every camera track, to see whether it was stopped. */
function watchCameras() {
  globalThis.tracks = [];
  const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  navigator.mediaDevices.getUserMedia = async (wanted) => {
    const stream = await open(wanted);
    tracks.push(...stream.getTracks());
    return stream;
  };
}

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const choose = (page, paths) => page.locator("viewfold-demo input[type=file]").setInputFiles(paths);
const filming = (page) => page.evaluate(() => tracks.some((track) => track.readyState === "live"));
const names = (page) =>
  page.locator(".shelf li input").evaluateAll((all) => all.map((one) => one.value));

async function open(t, tab, options) {
  const url = await host(t, { html: `${ELEMENT}<h1>Test</h1><viewfold-demo></viewfold-demo>` });
  const page = await visit(t, url, {
    browser,
    permissions: ["camera"],
    inPage: watchCameras,
    ...options,
  });
  await next(page);
  await press(page, tab);
  await page
    .getByRole("button", { name: /camera/ })
    .first()
    .waitFor();
  return page;
}

async function saveAs(page, name) {
  await page.getByLabel("Name", { exact: true }).fill(name);
  await press(page, "Save");
  await page.getByLabel(`Name of ${name}`).waitFor();
}

async function answerTo(page, path) {
  await press(page, "Photo");
  await page.locator("viewfold-demo").evaluate(() => events.splice(0));
  await choose(page, path);
  await page.getByRole("img", { name: path.split(/[/\\]/).at(-1) }).waitFor();
  return page.locator("viewfold-demo").evaluate((element) => element.prediction);
}

test("an object is taught from the camera, and then followed live", async (t) => {
  const page = await open(t, "Teach");
  await press(page, "Use the camera");
  await press(page, "Record");
  await page.waitForTimeout(TURN_MS * 1.15);
  await press(page, "Done");
  await page.getByText("Seen all the way round, turning left. The turn closes").waitFor();
  assert.equal(await filming(page), false);
  await assertAccessible(page);
  await saveAs(page, NAME);

  await press(page, "Try it live");
  await press(page, "Start camera");
  let last = await until(page, ({ category }) => category === NAME);
  let [turned, frames, missed] = [0, 0, 0];
  while (turned < 400) {
    const answer = await next(page);
    frames += 1;
    // A busy machine drops many frames, so a step may be long and a few may lose the object.
    if (answer.category === NAME) {
      [last, turned] = [answer, turned + ((answer.azimuth - last.azimuth + 540) % 360) - 180];
    } else missed += 1;
    assert.ok(missed < 20 + frames / 4 && turned > -360, `${missed} of ${frames}, ${turned}°`);
  }
  await page.locator(".live .what").getByText(NAME).waitFor();
  assert.ok((await page.locator(".live video").boundingBox()).width > 600);

  // The camera is not a rear one, so the picture and the arrow are flipped, and the answers not.
  for (const part of ["video", "canvas"]) {
    const flip = await page
      .locator(`.live ${part}`)
      .evaluate((one) => getComputedStyle(one).transform);
    assert.equal(flip, "matrix(-1, 0, 0, 1, 0, 0)");
  }
  const stops = [
    () =>
      page.evaluate(() => {
        Object.defineProperty(document, "hidden", { value: true });
        document.dispatchEvent(new Event("visibilitychange"));
      }),
    () => press(page, "Photo").then(() => press(page, "Live")),
    () => page.locator("viewfold-demo").evaluate((element) => element.remove()),
  ];
  for (const [index, stop] of stops.entries()) {
    if (index > 0) await press(page, "Start camera");
    await page.getByRole("button", { name: "Stop" }).waitFor();
    assert.equal(await filming(page), true);
    await stop();
    assert.equal(await filming(page), false);
  }
});

test("a refused or missing camera gets a plain message, and Live alone downloads no tools", async (t) => {
  const page = await open(t, "Live", { permissions: [] });
  await press(page, "Start camera");
  await page.getByRole("alert").getByText("The camera was not allowed").waitFor();
  await assertAccessible(page);
  await page.evaluate(() => {
    const missing = new DOMException("", "NotFoundError");
    navigator.mediaDevices.getUserMedia = () => Promise.reject(missing);
  });
  await press(page, "Start camera");
  await page.getByRole("alert").getByText("No camera was found").waitFor();
  assert.deepEqual(
    page.asked.filter((url) => url.includes("tools")),
    [],
  );
});

test("a rear camera is not mirrored, and an unknown object's turn is counted", async (t) => {
  const page = await open(t, "Live");
  await page.locator("viewfold-demo").evaluate(async (element) => {
    // The cat, wrapped round a drum that turns at 20 degrees a second.
    const cat = await createImageBitmap(await (await fetch("/samples/cat.jpg")).blob());
    const canvas = Object.assign(document.createElement("canvas"), { width: 320, height: 240 });
    const context = canvas.getContext("2d");
    const started = performance.now();
    setInterval(() => {
      for (let x = 0; x < 320; x += 1) {
        const angle = Math.asin((x - 160) / 180) + (performance.now() - started) / 2865;
        const column = Math.floor(((angle + 1.2) / 2.4) * cat.width) % cat.width;
        context.drawImage(cat, column, 0, 1, cat.height, x, 0, 1, 240);
      }
    }, 100);
    const stream = canvas.captureStream();
    stream.getVideoTracks()[0].getSettings = () => ({ facingMode: "environment" });
    navigator.mediaDevices.getUserMedia = async () => stream;
    element.shadowRoot.querySelector(".live .primary").click();
  });
  await page.getByText(/^turned [1-9]\d° since you started/).waitFor();
  const video = page.locator(".live video");
  assert.equal(await video.evaluate((one) => getComputedStyle(one).transform), "none");
});

test("taught objects are corrected, kept, shared between tabs, exported and imported", async (t) => {
  const page = await open(t, "Teach");
  const other = await page.context().newPage();
  await other.goto(page.url());
  await press(other, "Teach");

  // Files are taken in the order of their names, so this turn starts at 30 degrees.
  await choose(
    page,
    TURN.filter((azimuth) => azimuth % 30 === 0 && azimuth > 0)
      .map(scooterAt)
      .reverse(),
  );
  await page.getByLabel("Its angle").fill("30");
  await page.keyboard.press("Enter");
  await page.getByRole("slider").fill("10");
  await page.getByLabel("Its angle").fill("330");
  await saveAs(page, "scooter");
  await choose(other, samplePath({ file: "cat.jpg" }));
  await saveAs(other, "Tom");
  await page.getByLabel("Name of Tom").waitFor();
  await other.close();

  await page.getByLabel("Name of scooter").fill("Vespa");
  await page.keyboard.press("Enter");
  await press(page, "Remove Vespa");
  await press(page, "Undo");
  await page.getByLabel("Name of Vespa").waitFor();
  await page.reload();
  await next(page);
  const answer = await answerTo(page, scooterAt(135));
  assert.ok(answer.category === "Vespa" && angleBetween(answer.azimuth, 135) < 10, answer.azimuth);

  await press(page, "Teach");
  const model = await keep("taught.vfm", await saved(page, "Export"));
  assertSameAnswer((await predict("--model", model, scooterAt(135)))[0], answer);

  const fresh = await open(t, "Teach");
  await fresh.route("**/taught.vfm", (route) => route.fulfill({ path: model }));
  await fresh.locator("viewfold-demo").evaluate((one) => one.setAttribute("model", "taught.vfm"));
  assertSameAnswer(await answerTo(fresh, scooterAt(135)), answer);
  await press(fresh, "Teach");
  for (const words of ["Imported 2 new objects", "Imported 0 new objects"]) {
    await choose(fresh, model);
    await fresh.getByText(words).waitFor();
  }
  await fresh.getByLabel("Name of Tom").waitFor();
  assert.deepEqual(await names(fresh), ["Vespa", "Tom"]);
});

test("with full storage, a mesh is still taught and offered for export", async (t) => {
  const inPage = () => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  };
  const page = await open(t, "Teach", { inPage });
  await choose(page, await keep("blank.png", plain(99, 99).png()));
  assert.match((await until(page, ({ error }) => error)).error, /all of one colour/);
  await choose(page, await keep("wedge.obj", WEDGE));
  await saveAs(page, "wedge");
  await page.getByText("storage is full or blocked").waitFor();
  const model = await keep("wedge.vfm", await saved(page, "Export"));
  const [{ categories }] = await predict("--model", model, scooterAt(0));
  assert.ok(categories.some(({ category }) => category === "wedge"));
});

test("a video file is taught and tracked, by the library and in Live", async (t) => {
  const page = await open(t, "Live");
  const video = await turnVideo(page);
  await page.evaluate(() =>
    document.body.append(Object.assign(document.createElement("input"), { type: "file" })),
  );
  await page.locator("body > input").setInputFiles(video);
  const { taught, answers, dropped, centre } = await page.evaluate(async () => {
    const viewfold = await (await import("/viewfold-lite.js")).load();
    const [file] = document.querySelector("body > input").files;
    const taught = await viewfold.teach(file, { category: "scooter" });
    const video = Object.assign(document.createElement("video"), { muted: true });
    video.src = URL.createObjectURL(file);
    await video.play();
    const answers = [];
    for await (const answer of viewfold.track(video)) answers.push(answer);
    const tracker = viewfold.tracker();
    const [, dropped] = await Promise.all([tracker.next(video, 0), tracker.next(video, 33)]);
    // A large frame is shrunk on the way, and its box is still in its own pixels.
    const large = await createImageBitmap(video, { resizeWidth: 2560, resizeHeight: 1920 });
    const { box } = await viewfold.tracker().next(large);
    return { taught, answers, dropped, centre: (box.x + box.width / 2) / large.width };
  });
  assert.deepEqual([taught.direction, taught.hasAzimuth, dropped], ["left", true, null]);
  assert.ok(Math.abs(centre - 0.5) < 0.1, centre);
  assert.ok(answers.length > 3 && answers.every(({ category }) => category === "scooter"));
  assert.ok(angleBetween(answers.at(-1).azimuth, 345) < 25, answers.at(-1).azimuth);

  await choose(page, video);
  await page.getByText(/ms a frame/).waitFor();
  await choose(page, await keep("broken.webm", "no video"));
  assert.match((await until(page, ({ error }) => error)).error, /cannot play/);
});
