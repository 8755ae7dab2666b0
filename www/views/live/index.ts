/** A camera or a video, followed. */

import { dial } from "../../element/dial.js";
import { adopt, button, h } from "../../element/dom.js";
import type { MakeView } from "../../element/views.js";
import { describe, percent, what, whichWay } from "../../element/words.js";
import type { Model } from "../../library/engine.js";
import { isVideo } from "../../library/lesson.js";
import { atEnd } from "../../library/lifetime.js";
import { follow, frames } from "../../library/tracking.js";
import type { Timed } from "../../shared/contract.js";
import { ViewfoldError } from "../../shared/error.js";
import { cameras, Feed } from "./feed.js";
import css from "./live.css";
import { Overlay } from "./overlay.js";
import { Turned } from "./turned.js";

/** A screen reader is told the answer no more often than this. */
const ANNOUNCE_MS = 3000;

const live: MakeView = (context, _tabs, intake) => {
  adopt(context.root, css);
  const feed = new Feed();
  const overlay = new Overlay(context.lifetime);
  let visit = context.lifetime;

  const empty = h("p", { class: "empty" }, "Start the camera, or drop a video");
  const stage = h("div", { class: "stage", part: "stage" }, empty, feed.video, overlay.canvas);
  const name = h("p", { class: "what", part: "category" });
  const [way, facts] = [h("p"), h("p", { class: "faint" })];
  const verdict = h("div", { class: "verdict", part: "answer" }, h("div", {}, name, way, facts));
  const start = button("Start camera", () => useCamera(), { class: "primary" });
  const swap = button("Switch camera", () => useCamera(true));
  const stop = button("Stop", () => feed.stop());
  const choose = button("Open a video", () => intake.choose("photos"));
  const actions = h("div", { class: "actions" }, start, stop, swap, choose);
  const element = h("div", { class: "live" }, stage, h("div", {}, verdict, actions));

  function rest(): void {
    overlay.clear();
    element.classList.remove("mirrored");
    empty.hidden = start.hidden = false;
    stop.hidden = swap.hidden = true;
    name.textContent = facts.textContent = "";
    way.textContent = "Nothing that the camera sees leaves this device.";
    verdict.replaceChildren(verdict.firstChild as Node, dial());
  }

  function present({ prediction, elapsedMs }: Timed, accent: string, turned?: string): void {
    const { videoWidth: width, videoHeight: height } = feed.video;
    overlay.draw(prediction, { width, height }, accent);
    const known = prediction.category !== null;
    name.textContent = what(prediction);
    way.textContent = known ? whichWay(prediction) : (turned ?? "Not one that it knows.");
    const sure = known ? `${percent(prediction.confidence)} sure · ` : "";
    facts.textContent = `${sure}${Math.max(1, Math.round(elapsedMs))} ms a frame${feed.mirrored ? " · shown as in a mirror" : ""}`;
    verdict.lastChild?.replaceWith(dial(prediction));
  }

  async function run(playing: AbortSignal): Promise<void> {
    if (playing.aborted) return;
    context.notice.clear();
    const focused = context.root.activeElement === start;
    element.classList.toggle("mirrored", feed.mirrored);
    empty.hidden = start.hidden = true;
    stop.hidden = false;
    if (focused) stop.focus();
    atEnd(playing, rest);
    try {
      const { accent } = context;
      let announced = Number.NEGATIVE_INFINITY;
      const turned = new Turned(feed.video, playing);
      let loading: Promise<Model> | undefined;
      let answer: ReturnType<typeof follow> | undefined;
      for await (const timeMs of frames(feed.video, playing)) {
        // Another tab may teach an object, and the page may change the model.
        if (!answer || loading !== context.model.get()) {
          loading = context.model.get();
          answer = follow({ model: await loading }, playing);
        }
        const timed = await answer(feed.video, timeMs).catch((thrown) => {
          if (loading === context.model.get() && !feed.video.seeking) throw thrown;
        });
        if (!timed || playing.aborted) continue;
        turned.follow(timed.prediction.category === null);
        present(timed, accent, turned.words);
        context.emit(timed.prediction);
        if (performance.now() - announced < ANNOUNCE_MS) continue;
        announced = performance.now();
        context.notice.announce(`${describe(timed.prediction)}.`);
      }
    } catch (thrown) {
      if (playing.aborted) return;
      feed.stop();
      context.fail(thrown);
    }
  }

  async function useCamera(another = false): Promise<void> {
    try {
      const playing = await feed.camera(visit, another);
      run(playing);
      const several = !playing.aborted && (await cameras()).length > 1;
      if (several && !playing.aborted) swap.hidden = false;
    } catch (thrown) {
      context.fail(thrown);
    }
  }

  rest();
  return {
    element,
    enter(signal) {
      visit = signal;
      const { accept } = intake.input;
      intake.input.accept = "video/*";
      atEnd(visit, () => Object.assign(intake.input, { accept }));
    },
    receive(files) {
      const video = files.map(({ file }) => file).find(isVideo);
      if (video) run(feed.file(visit, video));
      else context.fail(new ViewfoldError("input", "That is not a video. A photo goes in Photo."));
    },
  };
};

export default live;
