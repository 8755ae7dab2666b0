// The command line, which the browser's answers are held to.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { cargoTarget, EXE, root } from "../../pkg-scripts/lib/run.mjs";

export const program = process.env.VIEWFOLD_BIN ?? join(cargoTarget(), `release/viewfold${EXE}`);

/** Resolves to `{ stdout, stderr }`, and rejects with them and `code` if the program fails. */
export function execute(file, args, options) {
  return promisify(execFile)(file, args, { maxBuffer: 1 << 26, ...options });
}

/** The output of `viewfold predict`, which fails if any file does but still prints the rest. */
export async function predictText(args, options) {
  const { stdout } = await execute(program, ["predict", ...args], options).catch((error) => {
    if (!error.stdout) throw error;
    return error;
  });
  return stdout;
}

export const parseLines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

export async function predict(...args) {
  return parseLines(await predictText(["--json", ...args]));
}

export function angleBetween(first, second) {
  return Math.abs(((first - second + 540) % 360) - 180);
}

/** The same category, and an azimuth within 10 degrees. */
export function assertSameAnswer(actual, expected, what = "the photo") {
  const say = ({ category, azimuth, error }) => error ?? `${category} at ${azimuth}`;
  const message = `${what}: ${say(actual)}, and not ${say(expected)}`;
  assert.ok("category" in expected && actual.category === expected.category, message);
  assert.equal(actual.azimuth === null, expected.azimuth === null, message);
  assert.ok(angleBetween(actual.azimuth, expected.azimuth) <= 10, message);
}

/** A folder outside the checkout, which lasts as long as the process. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "viewfold-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The labelled photos, which only some machines have. */
export const data = resolve(root, process.env.VIEWFOLD_DATA ?? "../shared/data");

/** Options for a test that is skipped without the data, except in CI, where it then fails. */
export const needsData = { skip: !process.env.CI && !existsSync(data) && `no data in ${data}` };

/** The code blocks of one language in a Markdown file. */
export function examples(file, language) {
  const blocks = readFileSync(join(root, file), "utf8").matchAll(/^```(\w*)\n(.*?)^```/gms);
  const found = [...blocks].filter((block) => block[1] === language).map((block) => block[2]);
  assert.ok(found.length > 0, `${file} has no ${language} example`);
  return found;
}
