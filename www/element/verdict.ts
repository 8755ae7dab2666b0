/** The answer in words, beside the dial. */

import type { Prediction } from "../shared/prediction.js";
import { dial } from "./dial.js";
import { h } from "./dom.js";
import type { Subject } from "./subject.js";
import { percent, what, whichWay } from "./words.js";

function facts(prediction: Prediction, chosen: boolean, elapsedMs: number): string {
  const { category, confidence, elevation } = prediction;
  const height = elevation === null ? 0 : Math.round(elevation);
  const parts = [
    category !== null && (chosen ? "your choice" : `${percent(confidence)} sure`),
    height !== 0 && `from ${Math.abs(height)}° ${height > 0 ? "above" : "below"}`,
    `${Math.max(1, Math.round(elapsedMs))}\u00a0ms`,
  ];
  return parts.filter(Boolean).join(" · ");
}

export function verdict(subject: Subject): HTMLElement {
  const element = h("div", { class: "verdict", part: "answer" });
  subject.watch(() => {
    const { answer, hints } = subject;
    if (!answer) {
      element.replaceChildren(h("p", { class: "faint" }, "The answer will appear here."), dial());
      return;
    }
    const { prediction } = answer;
    const way =
      prediction.category === null ? "No category fits well enough." : whichWay(prediction);
    // A taught object is numbered, which says nothing of the first.
    const { instance, category } = prediction;
    const named = instance && instance !== category && instance !== `${category} 1`;
    const words = h(
      "div",
      {},
      h("p", { class: "what", part: "category" }, what(prediction)),
      h("p", {}, named ? `${instance}, ${way}` : way),
      h("p", { class: "faint" }, facts(prediction, Boolean(hints.category), answer.elapsedMs)),
    );
    element.replaceChildren(words, dial(prediction, answer.offer.azimuth));
  });
  return element;
}
