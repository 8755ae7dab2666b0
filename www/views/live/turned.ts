/** How far an object of no known kind has turned, by a chain of key frames in the tools' worker. */

import { within } from "../../library/lifetime.js";
import { startChain, type TurnChain } from "../../library/turn.js";

/** A spell shorter than this neither downloads the tools nor ends a count. */
const PATIENCE_MS = 1000;
const INTERVAL_MS = 120;

/** One unknown object's turn. */
interface Count {
  life: AbortController;
  chain: Promise<TurnChain>;
  dueMs: number;
  words?: string | undefined;
}

export class Turned {
  readonly #video: HTMLVideoElement;
  readonly #lifetime: AbortSignal;
  #count: Count | undefined;
  /** When a frame last agreed with whether there is a count. */
  #agreedMs: number | undefined;

  constructor(video: HTMLVideoElement, lifetime: AbortSignal) {
    this.#video = video;
    this.#lifetime = lifetime;
  }

  /** Nothing until a frame has been placed. */
  get words(): string | undefined {
    return this.#count?.words;
  }

  /** Call it for each frame. One that comes while the last is being placed is dropped. */
  follow(unknown: boolean): void {
    const now = performance.now();
    if (this.#agreedMs === undefined || unknown === Boolean(this.#count)) this.#agreedMs = now;
    if (now - this.#agreedMs > PATIENCE_MS) {
      this.#agreedMs = now;
      this.#count?.life.abort();
      this.#count = unknown ? this.#start() : undefined;
    }
    if (this.#count && now >= this.#count.dueMs) this.#place(this.#count, now);
  }

  #start(): Count {
    const life = within(this.#lifetime);
    return { life, chain: startChain({ lifetime: life.signal }), dueMs: 0 };
  }

  async #place(count: Count, now: number): Promise<void> {
    count.dueMs = Number.POSITIVE_INFINITY;
    const chain = await count.chain.catch(() => undefined);
    // Without the tools, the answer stands. They are tried again for the next unknown object.
    if (!chain) return;
    // A video that is seeking has no frame to give.
    const placed = await chain.push(this.#video).catch(() => undefined);
    count.dueMs = now + INTERVAL_MS;
    if (!placed || (placed.reason !== null && !count.words)) return;
    const words = `turned ${Math.round(Math.abs(placed.turned))}° since you started`;
    const unbroken = placed.reason === null && placed.gaps === 0;
    count.words = unbroken ? words : `${words}, while it could be followed`;
  }
}
