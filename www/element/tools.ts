/** The buttons that act on the photo. */

import type { Context } from "./context.js";
import { button, h, save } from "./dom.js";
import { annotated } from "./picture.js";
import type { Answer } from "./subject.js";

const CONFIRMATION_MS = 1500;

export function tools(context: Context, ...more: HTMLElement[]): HTMLElement {
  const { subject } = context;
  const png = () => annotated(subject.answer as Answer, context.accent);

  const hog = button("Show HOG", () => subject.toggleHog(), {
    title: "The edges that it reads: a histogram of oriented gradients",
  });
  const reset = button("Reset box", () => subject.hint({ box: undefined }));
  const keep = button("Save PNG", () =>
    png().then(
      (file) => save("viewfold.png", file),
      (thrown) => context.fail(thrown),
    ),
  );
  const copy = button("Copy PNG", async () => {
    try {
      // Safari takes a promise here, and refuses a write that starts after the click is over.
      await navigator.clipboard.write([new ClipboardItem({ "image/png": png() })]);
    } catch {
      context.notice.fail("The browser would not copy the picture. Save it instead.");
      return;
    }
    context.notice.announce("Copied the picture.");
    copy.textContent = "Copied";
    setTimeout(() => copy.replaceChildren("Copy PNG"), CONFIRMATION_MS);
  });

  subject.watch(() => {
    for (const tool of [hog, keep, copy]) tool.disabled = !subject.answer;
    reset.disabled = !subject.hints.box;
    hog.setAttribute("aria-pressed", String(subject.withHog));
  });
  const hint = h("p", { class: "faint" }, "Drag across the photo to box another object.");
  return h("div", { class: "tools", part: "tools" }, hint, hog, reset, keep, copy, ...more);
}
