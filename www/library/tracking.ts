/** A tracker in the worker, and the frames of a video for it. */

import type { Timed } from "../shared/contract.js";
import { ViewfoldError } from "../shared/error.js";
import type { Hints } from "../shared/prediction.js";
import { atEnd, within } from "./lifetime.js";
import { ask, type Loaded, plain } from "./loaded.js";
import type { Source } from "./source.js";

/** A function that answers each frame in the light of those before, until `lifetime` ends. */
export function follow(loaded: Pick<Loaded, "model">, lifetime: AbortSignal, hints: Hints = {}) {
  const tracker = loaded.model.channel.handle(lifetime);
  const { box, category } = plain(hints);
  return (frame: Source, timeMs: number): Promise<Timed> =>
    ask({ model: loaded.model, lifetime }, "track", frame, { tracker, timeMs, box, category });
}

/** Resolves when `video` may have something new to show, or `signal` aborts. */
function change(video: HTMLVideoElement, signal: AbortSignal): Promise<void> {
  const wait = within(signal);
  const done = () => wait.abort();
  for (const type of ["loadeddata", "seeked", "timeupdate", "ended", "error"]) {
    video.addEventListener(type, done, { signal: wait.signal });
  }
  // Firefox has frame callbacks from version 132.
  if (video.requestVideoFrameCallback) {
    const request = video.requestVideoFrameCallback(done);
    atEnd(wait.signal, () => video.cancelVideoFrameCallback(request));
  } else if (!video.paused) requestAnimationFrame(done);
  return new Promise((resolve) => atEnd(wait.signal, resolve));
}

/** The time of the frame on show, each time that it is asked for and new. Those between are missed. */
export async function* frames(video: HTMLVideoElement, signal: AbortSignal) {
  let last: number | undefined;
  while (!signal.aborted) {
    if (video.error) throw new ViewfoldError("input", "The browser cannot play this video.");
    const ready = video.readyState >= video.HAVE_CURRENT_DATA && !video.seeking;
    // The clock runs on between frames, so the next frame is waited for while this one is answered.
    const next = video.ended ? undefined : change(video, signal);
    if (ready && video.videoWidth > 0 && video.currentTime !== last) {
      last = video.currentTime;
      yield last * 1000;
    }
    if (!next) return;
    await next;
  }
}
