/** Tracking, in the public API. */

import { ViewfoldError } from "../../shared/error.js";
import type { Box, Prediction } from "../../shared/prediction.js";
import { within } from "../lifetime.js";
import type { Loaded } from "../loaded.js";
import type { Source } from "../source.js";
import { follow, frames } from "../tracking.js";

export interface TrackOptions {
  /** Where the object is in the first frame. Without it, the main object is followed. */
  box?: Box | undefined;
  /** What the object is. With it, the answer's category is never null. */
  category?: string | undefined;
  /** Ends the tracking. */
  signal?: AbortSignal | undefined;
}

/** Follows one object through frames that the caller supplies. */
export interface Tracker {
  /**
   * Answers the frame at `timeMs`, on any clock; the default is now. A frame that comes while the
   * last is still being answered is dropped, and gives null.
   */
  next(frame: Source, timeMs?: number): Promise<Prediction | null>;
  /** Frees it. */
  close(): void;
}

export interface TrackMethods {
  /**
   * Answers the newest frame of a playing video, or of a camera shown in one, each time the loop
   * asks. It ends when the video does, the signal aborts or the loop is left.
   */
  track(video: HTMLVideoElement, options?: TrackOptions): AsyncGenerator<Prediction, void>;
  /** As `track`, for frames from anywhere else. */
  tracker(options?: TrackOptions): Tracker;
}

export function trackMethods(loaded: Loaded): TrackMethods {
  function tracker({ signal, ...hints }: TrackOptions = {}): Tracker {
    const life = within(loaded.lifetime, ...(signal ? [signal] : []));
    const answer = follow(loaded, life.signal, hints);
    let busy = false;
    return {
      async next(frame, timeMs = performance.now()) {
        if (busy) return null;
        busy = true;
        try {
          return (await answer(frame, timeMs)).prediction;
        } finally {
          busy = false;
        }
      },
      close: () => life.abort(new ViewfoldError("closed", "This tracker has been closed.")),
    };
  }

  async function* track(video: HTMLVideoElement, { signal, ...hints }: TrackOptions = {}) {
    if (typeof video?.play !== "function") {
      throw new ViewfoldError("input", "track() takes a video element. For frames, use tracker().");
    }
    const life = within(loaded.lifetime, ...(signal ? [signal] : []));
    const answer = follow(loaded, life.signal, hints);
    try {
      for await (const timeMs of frames(video, life.signal)) {
        yield (await answer(video, timeMs)).prediction;
      }
    } catch (thrown) {
      if (!signal?.aborted) throw thrown;
    } finally {
      life.abort();
    }
    loaded.lifetime.throwIfAborted();
  }

  return { track, tracker };
}
