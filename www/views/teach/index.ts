/** Teaching one's own object: gather a turn, check its angles, and keep it. */

import { adopt, button, h } from "../../element/dom.js";
import type { NamedFile } from "../../element/intake.js";
import type { MakeView } from "../../element/views.js";
import { type Model, useModel } from "../../library/engine.js";
import { isMesh, isVideo, Lesson } from "../../library/lesson.js";
import { atEnd, within } from "../../library/lifetime.js";
import { copyToTools } from "../../library/tools.js";
import { ViewfoldError } from "../../shared/error.js";
import type { Card } from "../../shared/verbs/teach.js";
import { cameras, Feed } from "../live/feed.js";
import liveCss from "../live/live.css";
import { importFrom, objectList } from "./list.js";
import { guide, record } from "./record.js";
import { DRAFT_NAME, paint, Review } from "./review.js";
import { shelf } from "./shelf.js";
import css from "./teach.css";

/** Fewer photos than this are no turn, and each is added for recognition alone. */
const FEWEST_VIEWS = 4;

const ACCEPTED = "image/*,.heic,.heif,video/*,.obj,.mtl,.gltf,.glb,.bin,.vfm";

const WELCOME =
  "Show it one full turn of your object: with the camera, a video, or photos in order. " +
  "An OBJ or glTF model works too, and one photo is enough to recognise it.";

const inOrder = new Intl.Collator("en", { numeric: true }).compare;

const teach: MakeView = (context, tabs, intake) => {
  for (const sheet of [liveCss, css]) adopt(context.root, sheet);
  const feed = new Feed();
  let visit = context.lifetime;
  /** Ends when the object in hand is saved or given up. */
  let draft = within(context.lifetime);
  let loading: Promise<Model> | undefined;

  const stage = h("div", { class: "stage", part: "stage" });
  const step = h("div", { class: "step" });
  const name = h("input", { type: "text", maxlength: "80", placeholder: "my kettle" });
  name.addEventListener("keydown", ({ key, isComposing }) => {
    if (key === "Enter" && !isComposing) step.querySelector<HTMLElement>("[name=save]")?.click();
  });
  const choose = () => intake.choose("photos");
  const list = objectList(context, tools, choose);
  const form = h("div", { class: "lesson" }, h("label", {}, "Name", name), step);
  const element = h("div", { class: "live teach" }, stage, form, list);

  /** The model in the tools' worker, loaded again if that has stopped. */
  function tools(): Promise<Model> {
    const { lifetime, notice } = context;
    const forget = () => {
      loading = undefined;
    };
    if (!loading) {
      const user = { lifetime, onProgress: notice.progress };
      loading = context.model.get().then((model) => copyToTools(model, user));
      loading
        .then(({ channel }) => atEnd(channel.closed, forget), forget)
        .then(() => notice.progress());
    }
    return loading;
  }

  function present(picture: Node[], words: string | Node, ...actions: HTMLElement[]): void {
    const focused = step.contains(context.root.activeElement);
    stage.replaceChildren(...picture);
    const text = typeof words === "string" ? h("p", {}, words) : words;
    step.replaceChildren(text, h("div", { class: "buttons" }, ...actions));
    if (focused) actions[0]?.focus();
  }

  /** Drops the object in hand, and runs `work` on a new one. Its failure leads back to the start. */
  async function begin(work: (lifetime: AbortSignal) => Promise<unknown>): Promise<void> {
    draft.abort();
    draft = within(context.lifetime);
    const { signal } = draft;
    context.notice.clear();
    try {
      await work(signal);
    } catch (thrown) {
      if (signal.aborted) return;
      welcome();
      context.fail(thrown);
    }
  }

  function welcome(words = WELCOME, ...more: HTMLElement[]): void {
    draft.abort();
    const camera = button("Use the camera", () => film(), more.length ? {} : { class: "primary" });
    const empty = h("p", { class: "empty" }, "Drop a video, photos or a 3D model");
    present([empty], words, ...more, camera, button("Choose files", choose));
  }

  const cancel = () => button("Cancel", () => welcome());

  function wait(words: string): void {
    present([h("p", { class: "empty", role: "status" }, words)], "", cancel());
  }

  function film(another = false): Promise<void> {
    return begin(async (lifetime) => {
      const playing = await feed.camera(within(visit, lifetime).signal, another);
      if (playing.aborted) return welcome();
      const lesson = new Lesson(await tools(), lifetime);
      const picture = [feed.video, guide(feed.video, playing)];
      feed.video.classList.toggle("mirror", feed.mirrored);
      const swap = (await cameras()).length > 1 ? [button("Switch camera", () => film(true))] : [];
      const started = await new Promise((resolve) => {
        const words =
          "Hold the object in the box, its front to the camera. Then turn it once round.";
        const start = button("Record", () => resolve(true), { class: "primary" });
        present(picture, words, start, ...swap, cancel());
        atEnd(playing, () => resolve(false));
      });
      lifetime.throwIfAborted();
      if (!started) return welcome();
      const count = h("p", {}, "Turn it slowly, all the way round.");
      const done = button("Done", () => feed.stop(), { class: "primary" });
      step.replaceChildren(count, h("div", { class: "buttons" }, done, cancel()));
      done.focus();
      await record(lesson, feed.video, playing, () => {
        count.textContent = `Turn it slowly, all the way round. Views: ${lesson.count}.`;
      });
      feed.stop();
      await review(lesson, lifetime);
    });
  }

  async function review(lesson: Lesson, lifetime: AbortSignal): Promise<void> {
    lifetime.throwIfAborted();
    wait(`Working out the angles of ${lesson.count} views`);
    const fail = (thrown: unknown) => lifetime.aborted || context.fail(thrown);
    const shown = new Review(lesson, await lesson.learn(DRAFT_NAME, {}), fail);
    offer([shown.canvas], shown.controls, async () => [await shown.card()]);
  }

  /** The last step: `cards` are saved under the name. */
  function offer(picture: Node[], words: string | Node, cards: () => Promise<Card[]>): void {
    const keep = async () => {
      const chosen = name.value.trim();
      if (!chosen) {
        name.focus();
        throw new ViewfoldError("input", "Give the object a name first.");
      }
      const { channel } = await tools();
      const rename = ({ bytes }: Card) => channel.call("rename", { object: bytes, name: chosen });
      await shelf.put(...(await Promise.all((await cards()).map(rename))));
      context.notice.clear();
      context.notice.announce(`Learned ${chosen}.`);
      name.value = "";
      const live = button("Try it live", () => tabs.show("live"), { class: "primary" });
      welcome(`It now knows ${chosen}. To make a category, teach another under that name.`, live);
    };
    const save = button("Save", async () => {
      save.disabled = true;
      await keep().catch((thrown) => context.fail(thrown));
      save.disabled = false;
    });
    Object.assign(save, { className: "primary", name: "save" });
    present(picture, words, save, cancel());
  }

  async function take(named: NamedFile[], lifetime: AbortSignal): Promise<void> {
    wait("Reading");
    const model = await tools();
    const { channel, handle } = model;
    const files = named.sort((a, b) => inOrder(a.name, b.name)).map(({ file }) => file);
    const models = named.filter((file) => /\.vfm$/i.test(file.name));
    if (models.length > 0) {
      let count = 0;
      for (const { file } of models) {
        count += await importFrom(await useModel(model.build, { lifetime }, file));
      }
      return welcome(`Imported ${count} new ${count === 1 ? "object" : "objects"}.`);
    }
    const [lesson, video] = [new Lesson(model, lifetime), files.find(isVideo)];
    if (files.some(isMesh)) await lesson.render(files);
    else if (video) await lesson.watch(video);
    else {
      for (const { name, file } of named) {
        await lesson.show(file).catch((thrown) => {
          throw lifetime.aborted
            ? thrown
            : new ViewfoldError("input", `${name}: ${thrown.message}`);
        });
      }
    }
    if (lesson.count >= FEWEST_VIEWS) return review(lesson, lifetime);
    const glance = (photo: Blob) =>
      channel.call("glance", { model: handle, name: DRAFT_NAME, photo }, { signal: lifetime });
    const cards = await Promise.all(files.map(glance));
    const words = "That is enough to recognise it. For its angle too, show it a full turn.";
    const canvas = h("canvas", { role: "img", "aria-label": "The photo" });
    await paint(canvas, lesson, 0);
    offer([canvas], words, async () => cards);
  }

  welcome();
  return {
    element,
    enter(signal) {
      visit = signal;
      const { accept } = intake.input;
      intake.input.accept = ACCEPTED;
      atEnd(visit, () => Object.assign(intake.input, { accept }));
    },
    receive: (files) => begin((lifetime) => take(files, lifetime)),
  };
};

export default teach;
