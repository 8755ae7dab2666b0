/** How the answer was reached, computed from the photo that is showing. */

import { coalesce } from "../../element/coalesce.js";
import { adopt, button, h } from "../../element/dom.js";
import type { Answer } from "../../element/subject.js";
import type { MakeView } from "../../element/views.js";
import { degrees, describe, percent } from "../../element/words.js";
import { download } from "../../library/download.js";
import type { Model } from "../../library/engine.js";
import { within } from "../../library/lifetime.js";
import { copyToTools } from "../../library/tools.js";
import type { Output } from "../../shared/contract.js";
import { energyMap, hogPicture, traces } from "./charts.js";
import css from "./explain.css";
import { styleSpace } from "./space.js";

function step(title: string, words: string, ...figures: Node[]): HTMLElement {
  return h("section", {}, h("h2", {}, title), h("p", { class: "faint" }, words), ...figures);
}

function steps(answer: Answer, explanation: Output<"explain">): HTMLElement[] {
  const { hog, projectors, winner, strengths, reduced, styles } = explanation;
  const { name = "", energies = [] } = projectors[winner[0]] ?? {};
  const byView = energies.length > 1;
  const won = byView ? `${name} at ${degrees((360 * winner[1]) / energies.length)}` : name;
  const edges = reduced
    ? "The picture shows the edges that would excite that projector most."
    : "The picture is the HOG that it rebuilds.";
  const dots = styles?.sampled
    ? "A dot is a descriptor drawn from a category's projectors, placed by the energy that each " +
      "category takes from it."
    : "A dot is one training object's style, which is the same from every side.";
  return [
    step(
      "1. Describe",
      `The box is cut into ${hog.columns} by ${hog.rows} cells, and each counts its edges by ` +
        "direction. This histogram of oriented gradients (HOG) goes into the photo's descriptor.",
      hogPicture(hog, "The photo's HOG", answer),
    ),
    step(
      "2. Project",
      `A projector keeps what one ${byView ? "view" : "object"} can explain of a descriptor. ` +
        `The stronger the colour, the more energy it keeps. Here ${won} wins, ` +
        `keeping ${percent(energies[winner[1]] ?? 0)} of it. The confidence comes from its lead.`,
      energyMap(explanation, `Each projector's energy. The winner is ${won}.`),
    ),
    step(
      "3. Reconstruct",
      `The grey line is the descriptor, and the coloured one is the winner's part of it. ${edges}`,
      traces(explanation),
      hogPicture({ ...hog, strengths }, "The reconstruction, as a HOG"),
    ),
    styles
      ? step(
          "4. Find the style",
          `${dots} Read as if from each azimuth in turn, the photo traces a closed curve, which ` +
            "comes near its own kind only at the right view. Drag to turn the space.",
          styleSpace(styles, winner[1]),
        )
      : step(
          "4. No style space",
          "This model's projectors are of objects and not of views, so it keeps no style space.",
        ),
  ];
}

const explain: MakeView = (context, _tabs, intake) => {
  const { subject, notice } = context;
  const summary = h("p");
  const choose = button("Choose a photo", () => intake.choose("photos"), { class: "primary" });
  const body = h("div", { class: "steps" });
  let copy: { of: Model; life: AbortController; model: Model } | undefined;
  let drawn: Answer | undefined;
  let visit: AbortSignal | undefined;

  async function toolsCopy(of: Model): Promise<Model> {
    if (copy?.of === of) return copy.model;
    copy?.life.abort();
    copy = undefined;
    const life = within(context.lifetime);
    try {
      const model = await copyToTools(of, { lifetime: life.signal, onProgress: notice.progress });
      copy = { of, life, model };
      return model;
    } catch (thrown) {
      life.abort();
      throw thrown;
    } finally {
      notice.progress();
    }
  }

  const update = coalesce(async () => {
    const { answer } = subject;
    if (visit?.aborted || (answer && answer === drawn)) return;
    summary.textContent = answer
      ? `${answer.offer.title}: ${describe(answer.prediction)}`
      : "Choose a photo to see how it is read.";
    drawn = undefined;
    if (!answer) return body.replaceChildren();
    try {
      const { channel, handle: model } = await toolsCopy(answer.model);
      const { offer, prediction, life } = answer;
      // Each worker holds its own photos. A download is by now in the browser's cache.
      const { source } = offer;
      const photo =
        source instanceof URL ? await download(source, { signal: life.signal }) : source;
      const input = {
        model,
        photo,
        box: prediction.box,
        category: prediction.category ?? undefined,
      };
      const explanation = await channel.call("explain", input, { signal: life.signal });
      body.replaceChildren(...steps(answer, explanation));
      if (
        prediction.category !== null &&
        !explanation.projectors.some(
          ({ name }) => name === prediction.category || name === prediction.instance,
        )
      ) {
        summary.append(". That is a taught object: the steps show the model's own projectors.");
      }
      drawn = answer;
    } catch (thrown) {
      body.replaceChildren();
      if (!answer.life.signal.aborted) context.fail(thrown, update);
    }
  });

  adopt(context.root, css);
  return {
    element: h("div", { class: "explain" }, h("div", {}, summary, choose), body),
    enter(signal) {
      visit = signal;
      subject.addEventListener("change", update, { signal });
      update();
    },
    receive([first]) {
      if (!first) return;
      if (/\.vfm$/i.test(first.name)) context.useModel(first.file);
      else subject.show({ source: first.file, title: first.name });
    },
  };
};

export default explain;
