/** The views of one turn, held in the tools' worker: from photos, a video or a mesh. */

import type { Handle } from "../shared/contract.js";
import { ViewfoldError } from "../shared/error.js";
import type { Box, Pixels } from "../shared/prediction.js";
import type { Card, Course, Marks } from "../shared/verbs/teach.js";
import type { Model } from "./engine.js";
import { unlessAborted } from "./lifetime.js";
import { movable, type Source, snapshot } from "./source.js";

/** A video gives this many views a second, within these bounds in all. */
const VIEWS_A_SECOND = 8;
const FEWEST_FROM_VIDEO = 36;
const MOST_FROM_VIDEO = 120;

const MESH = /\.(obj|gltf|glb)$/i;
const VIDEO = /\.(mp4|m4v|mov|webm|mkv|ogv)$/i;

const nameOf = (file: Blob) => (file as File).name ?? "";

export const isVideo = (file: unknown): file is Blob =>
  file instanceof Blob && (file.type.startsWith("video/") || VIDEO.test(nameOf(file)));

export const isMesh = (file: unknown): boolean => file instanceof Blob && MESH.test(nameOf(file));

export class Lesson {
  /** How many views it has. */
  count = 0;
  /** The azimuths of its views, where they are known. */
  azimuths: number[] | undefined;

  readonly #tools: Model;
  readonly #handle: Handle;
  readonly #signal: AbortSignal;

  /** `tools` is a model in the tools' worker. The views are kept until `lifetime` ends. */
  constructor(tools: Model, lifetime: AbortSignal) {
    this.#tools = tools;
    this.#signal = lifetime;
    this.#handle = tools.channel.handle(lifetime);
    // Calls run in order, and if this one fails so does the next.
    tools.channel.call("lesson", { as: this.#handle }, { signal: lifetime }).catch(() => {});
  }

  async show(source: Source, box?: Box): Promise<void> {
    const photo = await snapshot(source);
    const options = { signal: this.#signal, transfer: movable(photo) };
    await this.#tools.channel.call("show", { lesson: this.#handle, photo, box }, options);
    this.count++;
  }

  /** Shows it frames spread evenly over a video file. */
  async watch(file: Blob, box?: Box): Promise<void> {
    const video = document.createElement("video");
    const once = (type: string) =>
      unlessAborted(
        this.#signal,
        new Promise((resolve, reject) => {
          video.addEventListener(type, resolve, { once: true });
          video.onerror = () =>
            reject(new ViewfoldError("input", "The browser cannot play this video."));
        }),
      );
    const seek = (seconds: number) => {
      video.currentTime = seconds;
      return once("seeked");
    };
    Object.assign(video, { muted: true, preload: "auto", src: URL.createObjectURL(file) });
    try {
      await once("loadedmetadata");
      // A browser's own recording does not state its length until its end has been read.
      if (!Number.isFinite(video.duration)) await seek(Number.MAX_SAFE_INTEGER);
      const wanted = Math.round(video.duration * VIEWS_A_SECOND);
      const count = Math.min(Math.max(wanted, FEWEST_FROM_VIDEO), MOST_FROM_VIDEO);
      for (let view = 0; view < count; view++) {
        await seek(((view + 0.5) / count) * video.duration);
        await this.show(video, box);
      }
    } finally {
      URL.revokeObjectURL(video.src);
      video.removeAttribute("src");
      video.load();
    }
  }

  /** Shows it renders of the mesh among `named`, the rest being the files that the mesh names. */
  async render(named: Blob[], elevation?: number): Promise<void> {
    const read = async (file: Blob) => ({ name: nameOf(file), bytes: await file.arrayBuffer() });
    const files = await Promise.all(named.map(read));
    const options = { signal: this.#signal, transfer: files.map(({ bytes }) => bytes) };
    const input = { lesson: this.#handle, files, elevation };
    this.azimuths = await this.#tools.channel.call("render", input, options);
    this.count = this.azimuths.length;
  }

  picture(index: number): Promise<Pixels | null> {
    const input = { lesson: this.#handle, index };
    return this.#tools.channel.call("picture", input, { signal: this.#signal });
  }

  learn(name: string, marks: Marks): Promise<[Card, Course]> {
    const { channel, handle: model } = this.#tools;
    const azimuths = marks.azimuths ? Array.from(marks.azimuths) : this.azimuths;
    const input = { model, lesson: this.#handle, name, marks: { ...marks, azimuths } };
    return channel.call("learn", input, { signal: this.#signal });
  }
}
