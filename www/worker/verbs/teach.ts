/** Teaching, in the tools' worker. */

import { Lesson, type Recogniser, renamed } from "built:bindings";
import type { TeachVerbs } from "../../shared/verbs/teach.js";
import type { Handlers } from "../answer.js";
import { find, held, withPhoto } from "../held.js";

export const teach: Handlers<TeachVerbs> = {
  lesson({ as }) {
    held.set(as, new Lesson());
  },

  show: ({ lesson, photo, box }) =>
    withPhoto(photo, async (opened) => {
      const view = await opened.view(box);
      find<Lesson>(lesson).show(view.pixels, view.box);
    }),

  render: ({ lesson, files, elevation }) => find<Lesson>(lesson).render(files, elevation),

  picture: ({ lesson, index }) => find<Lesson>(lesson).picture(index),

  learn({ model, lesson, name, marks }) {
    const whole = { ...marks, azimuths: marks.azimuths ?? [], even: marks.even ?? false };
    return find<Recogniser>(model).learn(name, find(lesson), whole);
  },

  glance: ({ model, name, photo, box }) =>
    withPhoto(photo, async (opened) => {
      const view = await opened.view(box);
      return find<Recogniser>(model).glance(name, view.pixels, view.box);
    }),

  add: ({ model, name, photo, box, depth }) =>
    withPhoto(photo, async (opened) => {
      if (depth) opened.checkWhole();
      const view = await opened.view(box);
      find<Recogniser>(model).add(name, view.pixels, { box: view.box, depth });
    }),

  attach: ({ model, objects }) =>
    objects.map((object) => {
      try {
        find<Recogniser>(model).attach(object);
        return null;
      } catch (thrown) {
        if (thrown instanceof WebAssembly.RuntimeError) throw thrown;
        return (thrown as Error).message;
      }
    }),

  taught: ({ model }) => find<Recogniser>(model).taught(),

  rename: ({ object, name }) => renamed(object, name),
};
