/** Filming one turn: the camera's picture, and a guide to hold the object in. */

import { h } from "../../element/dom.js";
import { contain } from "../../element/draw/scene.js";
import type { Lesson } from "../../library/lesson.js";
import { atEnd } from "../../library/lifetime.js";
import { frames } from "../../library/tracking.js";
import { carry, whole } from "../../shared/box.js";
import type { Box } from "../../shared/prediction.js";

/** Six views a second, for at most 40 seconds. */
const INTERVAL_MS = 160;
const MOST_VIEWS = 250;

/** The box that the object is to stay in. It is centred, so a mirror does not move it. */
export function guideBox({ videoWidth, videoHeight }: HTMLVideoElement): Box {
  const shorter = Math.min(videoWidth, videoHeight);
  const [width, height] = [Math.min(videoWidth * 0.86, shorter * 1.05), shorter * 0.8];
  return { x: (videoWidth - width) / 2, y: (videoHeight - height) / 2, width, height };
}

/** An outline of that box, to lay over `video` until `lifetime` ends. */
export function guide(video: HTMLVideoElement, lifetime: AbortSignal): HTMLElement {
  const element = h("div", { class: "box guide" });
  const place = () => {
    const size = { width: video.videoWidth, height: video.videoHeight };
    const area = contain(size, { width: video.clientWidth, height: video.clientHeight });
    const { x, y, width, height } = carry(guideBox(video), whole(size), area);
    const [left, top] = [`${x}px`, `${y}px`];
    Object.assign(element.style, { left, top, width: `${width}px`, height: `${height}px` });
  };
  const sizes = new ResizeObserver(place);
  sizes.observe(video);
  video.addEventListener("resize", place, { signal: lifetime });
  atEnd(lifetime, () => sizes.disconnect());
  return element;
}

/** Shows `lesson` the video until `filming` ends or there is enough, and calls `onView` after each. */
export async function record(
  lesson: Lesson,
  video: HTMLVideoElement,
  filming: AbortSignal,
  onView: () => void,
): Promise<void> {
  let due = 0;
  for await (const timeMs of frames(video, filming)) {
    if (timeMs < due) continue;
    due = timeMs + INTERVAL_MS;
    await lesson.show(video, guideBox(video)).catch((thrown) => {
      if (!filming.aborted) throw thrown;
    });
    onView();
    if (lesson.count === MOST_VIEWS) return;
  }
}
