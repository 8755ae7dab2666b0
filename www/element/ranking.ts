/** The runners-up, and the way to overrule the category. */

import { h } from "./dom.js";
import type { Subject } from "./subject.js";
import { percent } from "./words.js";

const SHOWN = 4;

function row({ category, probability }: { category: string; probability: number }): HTMLElement {
  const bar = h("i");
  bar.style.setProperty("--share", `${probability * 100}%`);
  return h("li", {}, h("span", {}, category), bar, h("span", {}, percent(probability)));
}

export function ranking(subject: Subject): HTMLElement {
  const list = h("ol", { part: "ranking", "aria-label": "Likeliest categories" });
  const known = h("p", { class: "faint" });
  const select = h("select", { part: "select" });
  select.addEventListener("change", () => subject.hint({ category: select.value || undefined }));
  const choice = h("label", {}, h("span", {}, "Treat it as"), select);
  const element = h("div", { class: "ranking" }, list, known, choice);
  let listed: string[] | undefined;

  subject.watch(() => {
    const { answer, hints } = subject;
    element.hidden = !answer;
    if (!answer) return;
    const { categories } = answer.model;
    // Rebuilding the options would close the menu under the user.
    if (listed !== categories) {
      listed = categories;
      const options = categories.map((name) => new Option(name, name));
      select.replaceChildren(new Option("whatever it sees", ""), ...options);
      known.textContent = `It knows: ${categories.join(", ")}. Pick one to get its angle anyway.`;
    }
    select.value = hints.category ?? "";
    known.hidden = answer.prediction.category !== null;
    list.replaceChildren(...answer.prediction.categories.slice(0, SHOWN).map(row));
  });
  return element;
}
