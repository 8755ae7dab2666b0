/** The other objects in the photo. */

import type { Prediction } from "../shared/prediction.js";
import type { Context } from "./context.js";
import { adopt, button, h } from "./dom.js";
import css from "./others.css";
import type { Answer } from "./subject.js";
import { degrees, describe } from "./words.js";

/** Whether two boxes are round the same object: each holds the other's middle. */
function same({ box: a }: Prediction, { box: b }: Prediction): boolean {
  const near = (start: "x" | "y", length: "width" | "height") =>
    Math.abs(2 * (a[start] - b[start]) + a[length] - b[length]) < Math.min(a[length], b[length]);
  return near("x", "width") && near("y", "height");
}

/** `layer` lies over the photo, and `control` goes among the tools. */
export function others(context: Context): { layer: HTMLElement; control: HTMLElement } {
  const { subject, notice } = context;
  const layer = h("div", { class: "others" });
  let shown = false;
  /** What was found, and in which of the worker's photos. */
  let search: { life: AbortController; found: Prediction[] } | undefined;

  const mark = (object: Prediction, { size }: Answer) => {
    const { box, category, azimuth } = object;
    const label = `${category}${azimuth === null ? "" : ` ${degrees(azimuth)}`}`;
    const choose = button(label, () => subject.hint({ box, category: undefined }), {
      part: "other",
      title: describe(object),
    });
    const frame = h("div", {}, choose);
    const share = (value: number, of: number) => `${(100 * value) / of}%`;
    Object.assign(frame.style, {
      left: share(box.x, size.width),
      top: share(box.y, size.height),
      width: share(box.width, size.width),
      height: share(box.height, size.height),
    });
    return frame;
  };

  const draw = () => {
    const { answer } = subject;
    const rest = (shown && answer && search?.found) || [];
    const marks = rest.flatMap((object) =>
      answer && !(same(object, answer.prediction) && object.category === answer.prediction.category)
        ? mark(object, answer)
        : [],
    );
    layer.replaceChildren(...marks);
    control.disabled = !answer;
    control.setAttribute("aria-pressed", String(shown));
    return marks.length;
  };

  const update = async () => {
    const { answer } = subject;
    const isNew = shown && answer && search?.life !== answer.life;
    if (!isNew) return void draw();
    const { life, model, handle } = answer;
    const own = { life, found: [] as Prediction[] };
    search = own;
    draw();
    try {
      const about = { model: model.handle, photo: handle };
      own.found = await model.channel.call("detect", about, { signal: life.signal });
      const count = draw();
      control.textContent = `Other objects: ${count || "none"}`;
      notice.announce(`${control.textContent}.`);
    } catch (thrown) {
      if (!life.signal.aborted) context.fail(thrown);
    }
  };

  const control = button("Other objects", () => {
    shown = !shown;
    search = undefined;
    control.textContent = "Other objects";
    update();
  });
  control.className = "others-switch";
  adopt(context.root, css);
  subject.watch(update);
  return { layer, control };
}
