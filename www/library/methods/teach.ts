/** Teaching, in the public API. */

import { ViewfoldError } from "../../shared/error.js";
import type { Box, Depth } from "../../shared/prediction.js";
import type { Course, Direction, Marks } from "../../shared/verbs/teach.js";
import { type Model, useModel } from "../engine.js";
import { isMesh, isVideo, Lesson } from "../lesson.js";
import { unlessAborted, within } from "../lifetime.js";
import { ask, type Loaded, plain } from "../loaded.js";
import { type Source, snapshot } from "../source.js";
import { copyToTools } from "../tools.js";

export type { Course, Direction, Marks };

export interface AddOptions {
  /** The name to answer with. Objects of one name make a category. */
  category: string;
  /** A box that holds the object. */
  box?: Box | undefined;
  /** For a model that uses depth. */
  depth?: Depth | undefined;
  /** Gives up, leaving the model as it was. */
  signal?: AbortSignal | undefined;
}

export interface TeachOptions extends Omit<AddOptions, "depth">, Marks {
  /** Degrees above a mesh to render it from. The default is 15. */
  elevation?: number | undefined;
}

/** What was learned from a turn. */
export interface Taught extends Course {
  /** False if the object looks the same from every side. */
  hasAzimuth: boolean;
  /** The directions, in steps of 5 degrees, that it was seen from or near. */
  covered: number[];
}

/** Photos in order, a video file, or an OBJ or glTF file with any files that it names. */
export type Views = Iterable<Source> | AsyncIterable<Source> | Blob;

export interface TeachMethods {
  /** Learns an object from one full turn of it. Later calls recognise it and its azimuth. */
  teach(views: Views, options: TeachOptions): Promise<Taught>;
  /** Adds the object in one photo, for recognition. */
  add(source: Source, options: AddOptions): Promise<void>;
  /** The model, with all that it has been taught, as the bytes of a .vfm file. */
  export(): Promise<Uint8Array<ArrayBuffer>>;
}

function nameIn(options: AddOptions | undefined): string {
  if (typeof options?.category === "string") return options.category;
  throw new ViewfoldError("input", "Give the object a name, as { category }.");
}

async function fill(lesson: Lesson, views: Views, { box, elevation }: TeachOptions) {
  if (isVideo(views)) return lesson.watch(views, box);
  const all = views instanceof Blob ? [views] : views;
  if (
    typeof all !== "object" ||
    !(Symbol.iterator in Object(all) || Symbol.asyncIterator in Object(all))
  ) {
    throw new ViewfoldError(
      "input",
      "teach() takes a list of photos, a video file or a mesh file.",
    );
  }
  // A list or a FileList can be looked through first; a generator may reuse one canvas.
  const listed = "length" in all ? [...(all as Iterable<Source>)] : [];
  if (listed.some(isMesh)) return lesson.render(listed as Blob[], elevation);
  if (listed.length === 1 && isVideo(listed[0])) return lesson.watch(listed[0], box);
  for await (const view of all) await lesson.show(view, box);
}

export function teachMethods(loaded: Loaded): TeachMethods {
  let last: Promise<unknown> = Promise.resolve();
  /** What keeps the last two models, since a call in flight may still name the older. */
  const holds: AbortController[] = [];
  let toolsHold: AbortController | undefined;

  /** Changes a copy of the model in the tools' worker, after any earlier change, and adopts it. */
  function change<T>(
    signal: AbortSignal | undefined,
    work: (tools: Model, lifetime: AbortSignal) => Promise<T>,
  ): Promise<T> {
    const run = async () => {
      const life = within(loaded.lifetime, ...(signal ? [signal] : []));
      const [hold, earlier] = [within(loaded.lifetime), toolsHold];
      // The copy outlasts the call, so that the next finds the worker running.
      toolsHold = within(loaded.lifetime);
      try {
        const copying = copyToTools(loaded.model, { ...loaded, lifetime: toolsHold.signal });
        const tools = await copying.finally(() => earlier?.abort());
        const result = await work(tools, life.signal);
        const bytes = await tools.channel.call("bytes", { model: tools.handle });
        const model = await useModel(loaded.model.build, { lifetime: hold.signal }, bytes);
        life.signal.throwIfAborted();
        loaded.model = model;
        if (holds.push(hold) > 2) holds.shift()?.abort();
        return result;
      } catch (thrown) {
        hold.abort();
        loaded.lifetime.throwIfAborted();
        throw thrown;
      } finally {
        life.abort();
      }
    };
    const done = last.then(run);
    last = done.catch(() => {});
    return unlessAborted(signal, done);
  }

  return {
    async teach(views, options) {
      const name = nameIn(options);
      const { front, azimuths, closes, direction, even, elevation, signal } = options;
      const { box } = plain(options);
      return change(signal, async (tools, lifetime) => {
        const lesson = new Lesson(tools, lifetime);
        await fill(lesson, views, { category: name, box, elevation });
        const marks = { front, azimuths, closes, direction, even };
        const [{ bytes, hasAzimuth, covered }, course] = await lesson.learn(name, marks);
        const [fault] = await tools.channel.call("attach", {
          model: tools.handle,
          objects: [bytes],
        });
        if (fault) throw new ViewfoldError("input", fault);
        return { ...course, hasAzimuth, covered };
      });
    },

    async add(source, options) {
      const name = nameIn(options);
      const { box, depth } = plain(options);
      const taking = snapshot(source);
      // Its failure is reported when its turn comes.
      taking.catch(() => {});
      await change(options.signal, async (model, lifetime) =>
        ask({ model, lifetime }, "add", await taking, { name, box, depth }),
      );
    },

    async export() {
      await last;
      loaded.lifetime.throwIfAborted();
      return loaded.model.channel.call("bytes", { model: loaded.model.handle });
    },
  };
}
