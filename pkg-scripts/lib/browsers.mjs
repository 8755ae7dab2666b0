import { chromium } from "playwright-core";
import which from "which";

/** The program that the environment variable `setting` names, or the first of `names` on PATH. */
export function findProgram(setting, ...names) {
  const found =
    process.env[setting] ?? names.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (!found) throw new Error(`Install ${names[0]}, or set ${setting} to its path.`);
  return found;
}

/** A headless Chromium under Playwright, with no GPU. */
export function launchChromium(args = []) {
  return chromium.launch({
    executablePath: findProgram("CHROMIUM", "chromium", "chromium-browser", "google-chrome"),
    args: ["--disable-gpu", "--disable-quic", ...args],
  });
}
