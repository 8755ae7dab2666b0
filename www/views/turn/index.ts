/** The turn between two photos. */

import builtIn from "built:samples";
import { coalesce } from "../../element/coalesce.js";
import { adopt, button, h } from "../../element/dom.js";
import type { NamedFile } from "../../element/intake.js";
import type { MakeView } from "../../element/views.js";
import { download } from "../../library/download.js";
import type { Model } from "../../library/engine.js";
import { within } from "../../library/lifetime.js";
import { copier } from "../../library/turn.js";
import type { Handle } from "../../shared/contract.js";
import { ViewfoldError } from "../../shared/error.js";
import type { Size } from "../../shared/prediction.js";
import type { TurnMethod } from "../../shared/turn.js";
import { draw, makeSheet, Pane } from "./pane.js";
import css from "./turn.css";
import { verdict, words } from "./verdict.js";

const METHODS: Record<TurnMethod, string> = {
  flow: "Dense flow (best)",
  paper: "The paper: RBF",
  perceptron: "The paper: perceptron",
  pca: "PCA and a network",
  displacement: "Cluster displacements",
};

const LAYERS = { matches: "Matches", clusters: "Clusters", flow: "Flow" };

/** The frames of the turning sample that are shown first. */
const SAMPLE_AZIMUTHS = [45, 60];

const PREVIEW_SIDE = 960;

interface Choice {
  name: string;
  file: Blob | URL;
  /** The photo, once a worker has decoded it. */
  held?: { channel: Model["channel"]; handle: Handle; life: AbortController } | undefined;
  size?: Size;
}

const turn: MakeView = (context, _tabs, intake) => {
  const { strip } = builtIn();
  const samples = strip.frames.filter(({ azimuth }) => SAMPLE_AZIMUTHS.includes(azimuth));
  let choices: (Choice | undefined)[] = samples.map(({ url, azimuth }) => ({
    name: `Sample at ${azimuth}°`,
    file: url,
  }));
  /** The pane whose button opened the chooser. */
  let choosing: number | undefined;

  const inTools = copier({ lifetime: context.lifetime, onProgress: context.notice.progress });
  const choose = (side: number) => () => {
    choosing = side;
    intake.choose("photos");
  };
  const panes: [Pane, Pane] = [new Pane("first", choose(0)), new Pane("second", choose(1))];
  const sheet = makeSheet();
  const result = h("div", { class: "result", part: "turn-result" });
  const credit = h("p", { class: "faint" });
  const options = Object.entries(METHODS).map(([name, label]) => new Option(label, name));
  const method = h("select", { part: "select" }, ...options);

  /** Decodes a photo once, however often it is compared, and shows it. */
  async function open({ channel }: Model, side: number): Promise<Handle | undefined> {
    const choice = choices[side];
    if (!choice) return void panes[side]?.show("");
    try {
      if (choice.held?.channel !== channel) {
        const life = within(context.lifetime);
        choice.held = { channel, life, handle: channel.handle(life.signal) };
        const { signal } = life;
        const photo =
          choice.file instanceof URL ? await download(choice.file, { signal }) : choice.file;
        choice.size = await channel.call("open", { as: choice.held.handle, photo });
      }
      const { handle } = choice.held;
      const preview = await channel.call("preview", { photo: handle, side: PREVIEW_SIDE });
      panes[side]?.show(choice.name, preview, choice.size);
      return handle;
    } catch (thrown) {
      choice.held?.life.abort();
      choice.held = undefined;
      panes[side]?.show("");
      if ((thrown as ViewfoldError).code !== "download")
        choices = choices.map((other) => (other === choice ? undefined : other));
      throw thrown;
    }
  }

  /** Counts changes, so that an answer to an older question is dropped. */
  let version = 0;

  const work: () => Promise<void> = coalesce(async () => {
    const asked = version;
    try {
      const model = await inTools(await context.model.get()).finally(context.notice.progress);
      const [first, second] = [await open(model, 0), await open(model, 1)];
      if (asked !== version) return;
      if (first === undefined || second === undefined) {
        result.replaceChildren(h("p", {}, "Now choose the other photo of the same object."));
        return;
      }
      const hints = { method: method.value as TurnMethod, drawing: true };
      const question = {
        model: model.handle,
        photos: [first, second] as [Handle, Handle],
        ...hints,
      };
      const answer = await model.channel.call("turn", question);
      if (asked !== version) return;
      if (answer.drawing && answer.turn !== null) sheet.append(...draw(answer.drawing, panes));
      result.replaceChildren(...verdict(answer));
      context.notice.announce(words(answer).join(". "));
    } catch (thrown) {
      if (asked === version && !context.lifetime.aborted) context.fail(thrown, update);
    }
  });

  function update(): void {
    version += 1;
    sheet.replaceChildren();
    result.replaceChildren();
    const sampled = choices.some((choice) => choice?.file instanceof URL);
    credit.textContent = sampled ? `${strip.title}: ${strip.credit} (${strip.licence})` : "";
    work();
  }

  function replace(next: (Choice | undefined)[]): void {
    for (const choice of choices) if (!next.includes(choice)) choice?.held?.life.abort();
    choices = next;
    context.notice.clear();
    update();
  }

  /** Two files fill both panes. One goes to the pane that asked, or the empty one, or the second. */
  function receive(files: NamedFile[]): void {
    const side = choosing;
    choosing = undefined;
    if (files.length > 2) {
      throw new ViewfoldError(
        "input",
        `That is ${files.length} photos, and a turn is between two.`,
      );
    }
    // A sample is no partner for the user's own photo.
    const own = choices.map((choice) => (choice?.file instanceof URL ? undefined : choice));
    if (files.length === 2) replace(files);
    else if (files[0]) replace(own.with(side ?? (own[0] ? 1 : 0), files[0]));
  }

  const layers = Object.entries(LAYERS).map(([name, label]) => {
    const box = h("input", { type: "checkbox" });
    const apply = () => sheet.classList.toggle(`with-${name}`, box.checked);
    box.checked = name !== "flow";
    box.addEventListener("change", apply);
    apply();
    return h("label", {}, box, label);
  });
  method.addEventListener("change", update);
  adopt(context.root, css);
  const element = h(
    "div",
    { class: "turn", part: "turn" },
    h("div", { class: "panes" }, ...panes.map(({ picture }) => picture), sheet),
    h("div", { class: "captions" }, ...panes.map(({ caption }) => caption)),
    h(
      "div",
      { class: "below" },
      result,
      h(
        "div",
        { class: "controls" },
        h("label", {}, "Method", method),
        button("Swap", () => replace(choices.toReversed())),
        h("div", { role: "group", "aria-label": "Show" }, ...layers),
      ),
    ),
    credit,
  );
  return {
    element,
    receive,
    enter(visit) {
      intake.input.addEventListener("cancel", () => (choosing = undefined), { signal: visit });
      update();
    },
  };
};

export default turn;
