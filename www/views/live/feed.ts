/** A video element fed by a camera or a file, which lets go of either as soon as it is not wanted. */

import { h } from "../../element/dom.js";
import { atEnd, within } from "../../library/lifetime.js";
import { ViewfoldError } from "../../shared/error.js";

export type Facing = "user" | "environment";

const REFUSALS: Record<string, string> = {
  NotAllowedError:
    "The camera was not allowed. Allow it in the browser's settings for this site, or use a video file.",
  NotFoundError: "No camera was found. Connect one, or use a video file.",
  NotReadableError: "The camera would not start. Another program may be using it.",
};

async function openCamera(facingMode: Facing, avoid: string | undefined): Promise<MediaStream> {
  if (!navigator.mediaDevices?.getUserMedia) {
    throw new ViewfoldError(
      "unsupported",
      "A camera needs an https page. Use a video file instead.",
    );
  }
  // More pixels would only take longer to copy.
  const size = { width: { ideal: 640 }, height: { ideal: 480 } };
  const open = (choice: MediaTrackConstraints) =>
    navigator.mediaDevices.getUserMedia({ video: { ...size, ...choice } });
  try {
    const stream = await open({ facingMode });
    if (!avoid || deviceOf(stream) !== avoid) return stream;
    // A desktop's cameras do not say which way they face, so take the next in the list.
    const all = await cameras();
    const next = all[(all.findIndex(({ deviceId }) => deviceId === avoid) + 1) % all.length];
    stop(stream);
    return await open(next ? { deviceId: { exact: next.deviceId } } : { facingMode });
  } catch (thrown) {
    const { name, message } = thrown as Error;
    throw new ViewfoldError("input", REFUSALS[name] ?? `The camera would not start (${message}).`);
  }
}

const settings = (stream: MediaStream) => stream.getVideoTracks()[0]?.getSettings() ?? {};

const deviceOf = (stream: MediaStream) => settings(stream).deviceId;

function stop(stream: MediaStream): void {
  for (const track of stream.getTracks()) track.stop();
}

export async function cameras(): Promise<MediaDeviceInfo[]> {
  return (await navigator.mediaDevices.enumerateDevices()).filter(
    ({ kind }) => kind === "videoinput",
  );
}

export class Feed {
  readonly video = h("video", { playsinline: "", "aria-label": "Video", hidden: "" });
  /** Whether it is a camera facing the user, whose preview is shown as a mirror would. */
  mirrored = false;
  #facing: Facing = "environment";
  #device: string | undefined;
  #life: AbortController | undefined;

  /**
   * Starts the camera, or with `another` the next one. Resolves to a lifetime that ends when it
   * stops: at `stop`, the end of `visit`, when the tab is hidden or the camera is unplugged.
   */
  async camera(visit: AbortSignal, another = false): Promise<AbortSignal> {
    const life = this.#begin(visit);
    if (another) this.#facing = this.mirrored ? "environment" : "user";
    const end = () => life.abort();
    const options = { signal: life.signal };
    document.addEventListener("visibilitychange", () => document.hidden && end(), options);
    try {
      const stream = await openCamera(this.#facing, another ? this.#device : undefined);
      // The user may have left while the browser was asking.
      atEnd(life.signal, () => stop(stream));
      if (life.signal.aborted) return life.signal;
      for (const track of stream.getTracks()) track.addEventListener("ended", end);
      this.#device = deviceOf(stream);
      this.mirrored = settings(stream).facingMode !== "environment";
      this.#play({ srcObject: stream, controls: false });
    } catch (thrown) {
      if (life.signal.aborted) return life.signal;
      end();
      throw thrown;
    }
    return life.signal;
  }

  /** Plays a file over and over, for the lifetime that it returns. */
  file(visit: AbortSignal, file: Blob): AbortSignal {
    const { signal } = this.#begin(visit);
    const src = URL.createObjectURL(file);
    atEnd(signal, () => URL.revokeObjectURL(src));
    this.mirrored = false;
    this.#play({ src, controls: true });
    return signal;
  }

  stop(): void {
    this.#life?.abort();
  }

  #begin(visit: AbortSignal): AbortController {
    const { video } = this;
    this.stop();
    this.#life = within(visit);
    atEnd(this.#life.signal, () => {
      video.removeAttribute("src");
      Object.assign(video, { srcObject: null, hidden: true }).load();
    });
    return this.#life;
  }

  #play(source: Partial<HTMLVideoElement>): void {
    Object.assign(this.video, { muted: true, loop: true, hidden: false, ...source });
    // A file that cannot be played shows as the element's `error`, and a stop is no failure.
    this.video.play().catch(() => {});
  }
}
