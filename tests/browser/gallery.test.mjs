// Many photos at once.

import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { csvParse } from "d3-dsv";
import sharp from "sharp";
import { assertAccessible, host, next, saved, upload, visit } from "../support/browser.mjs";
import { assertSameAnswer, parseLines, predictText } from "../support/command.mjs";
import { folder, keep, PHOTO, plain, samplePath, samples } from "../support/photos.mjs";

const MARKUP = "&lt;b&gt; <img src=x onerror=alert(1)>.jpg".replace(
  /[<>]/g,
  // Windows allows no angle brackets in a name.
  (bracket) => (process.platform === "win32" ? "" : bracket),
);
const CONTENTS = {
  "=1+1, 'quoted'.jpg": sharp(PHOTO).flop().jpeg({ quality: 92 }),
  [MARKUP]: readFileSync(PHOTO),
  "blank.png": plain(200, 200).png(),
  "broken.jpg": Buffer.from("no picture"),
  "other.jpg": readFileSync(samplePath(samples.photos[1])),
};
const names = Object.keys(CONTENTS);
const paths = await Promise.all(names.map((name) => keep(name, CONTENTS[name])));
const command = (format) => predictText([format, ...names], { cwd: folder });
const byImage = (rows) => Object.fromEntries(rows.map((row) => [row.image, row]));

test("the gallery", async (t) => {
  const page = await visit(t, await host(t));
  await next(page);
  const listed = () => page.locator(".tiles span").allTextContents();

  await t.test("fills as it goes, past a bad file, and shows names as text", async () => {
    const counts = page.locator("viewfold-demo").evaluate(
      (demo) =>
        new Promise((resolve) => {
          const seen = [];
          demo.addEventListener("viewfold-result", () => {
            if (seen.push(demo.shadowRoot.querySelectorAll(".tiles li").length) === 4)
              resolve(seen);
          });
        }),
    );
    await upload(page, paths);
    assert.deepEqual(await counts, [0, 1, 2, 4]);
    await page.getByRole("status").getByText("5 of 5 done, 1 unreadable").waitFor();
    assert.deepEqual((await listed()).sort(), names.toSorted());
    assert.equal(await page.locator(".tiles img").count(), 0);
    await assertAccessible(page);
  });

  await t.test("sorts by angle, and exports what the command line prints", async () => {
    await page.getByLabel("Sort by").selectOption("angle");
    const rows = parseLines(String(await saved(page, "Export JSON")));
    assert.deepEqual(
      rows.map(({ image }) => image),
      await listed(),
    );
    const angles = rows.map(({ azimuth }) => azimuth ?? 360);
    assert.deepEqual(
      angles,
      angles.toSorted((a, b) => a - b),
    );
    const expected = byImage(parseLines(await command("--json")));
    for (const row of rows) {
      assert.deepEqual(Object.keys(row).sort(), Object.keys(expected[row.image]).sort());
      if (!row.error) assertSameAnswer(row, expected[row.image], row.image);
    }

    const [ours, theirs] = [String(await saved(page, "Export CSV")), await command("--csv")].map(
      (text) => csvParse(text),
    );
    assert.deepEqual(ours.columns, theirs.columns);
    assert.ok(byImage(ours)["'=1+1, 'quoted'.jpg"], "a formula is made text");
    const outline = (row) => [row.category, ...Object.values(row).map((cell) => cell === "")];
    for (const row of theirs) assert.deepEqual(outline(byImage(ours)[row.image]), outline(row));
  });

  await t.test("opens a tile on the stage, and keeps the rest", async () => {
    await page.evaluate(() => events.splice(0));
    await page.getByRole("button", { name: "blank.png" }).press("Enter");
    assert.equal((await next(page)).category, null);
    await page.getByRole("button", { name: "Gallery" }).click();
    assert.equal((await listed()).length, 5);
  });

  const album = join(folder, "album");
  mkdirSync(join(album, "inner"), { recursive: true });
  for (const name of ["10.jpg", "2.jpg", "inner/1.jpg", ".hidden"])
    cpSync(PHOTO, join(album, name));
  const deliveries = {
    async chosen() {
      const chooser = page.waitForEvent("filechooser");
      await page.getByRole("button", { name: "Add a folder" }).click();
      await (await chooser).setFiles(album);
    },
    async dropped() {
      const devtools = await page.context().newCDPSession(page);
      const data = { items: [], files: [album], dragOperationsMask: 1 };
      for (const type of ["dragEnter", "dragOver", "drop"]) {
        await devtools.send("Input.dispatchDragEvent", { type, x: 400, y: 300, data });
      }
    },
  };
  for (const [how, deliver] of Object.entries(deliveries)) {
    await t.test(`takes a folder that is ${how}`, async () => {
      await page.getByLabel("Sort by").selectOption("name");
      await page.getByRole("button", { name: "Clear" }).click();
      await deliver();
      await page.locator(".gallery").getByText("3 of 3 done").waitFor();
      assert.deepEqual(await listed(), ["album/2.jpg", "album/10.jpg", "album/inner/1.jpg"]);
    });
  }

  await t.test("refuses more photos than it holds", async () => {
    await page.locator("viewfold-demo").evaluate((demo) => demo.open(Array(1998).fill(new Blob())));
    assert.match(await page.getByRole("alert").innerText(), /2001 photos.*holds 2000/);
  });
});
