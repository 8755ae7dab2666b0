import type { Handle, Input, Output, Reply, Verb } from "../shared/contract.js";
import { ViewfoldError } from "../shared/error.js";
import { atEnd, unlessAborted } from "./lifetime.js";
import { startThread, type Thread } from "./thread.js";

export interface CallOptions {
  signal?: AbortSignal | undefined;
  /** Moved to the worker, not copied. */
  transfer?: Transferable[];
}

/**
 * Calls a worker's verbs, in order. Calls wait here, not in the worker, so that one aborted
 * before its turn costs nothing, and only one photo is being decoded at a time.
 */
export class Channel {
  readonly #life: AbortController;
  readonly #thread: Thread;
  #last: Promise<unknown> = Promise.resolve();
  #onReply: ((reply: Reply) => void) | undefined;
  #handles = 0;

  /** The worker runs until `life` is aborted, and aborts it if it fails. */
  constructor(source: string, life: AbortController) {
    this.#life = life;
    this.#thread = startThread(source, {
      onReply: (reply) => this.#onReply?.(reply),
      onFailure: (error) => life.abort(error),
    });
    atEnd(life.signal, () => this.#thread.stop());
  }

  /** Aborts when the worker has gone. */
  get closed(): AbortSignal {
    return this.#life.signal;
  }

  call<V extends Verb>(verb: V, input: Input<V>, options: CallOptions = {}): Promise<Output<V>> {
    const turn = this.#last.then(() => this.#send(verb, input, options));
    this.#last = turn.then(
      () => {},
      () => {},
    );
    return unlessAborted(options.signal, turn);
  }

  /** A name for something that the worker is about to hold, and frees when `lifetime` ends. */
  handle(lifetime: AbortSignal): Handle {
    const handle = ++this.#handles;
    // This fails only if the worker has gone, and with it all that it held.
    atEnd(lifetime, () => this.call("release", { handle }).catch(() => {}));
    return handle;
  }

  async #send<V extends Verb>(verb: V, input: Input<V>, options: CallOptions): Promise<Output<V>> {
    options.signal?.throwIfAborted();
    this.#life.signal.throwIfAborted();
    const replied = new Promise<Reply>((resolve) => {
      this.#onReply = resolve;
    });
    this.#thread.post({ verb, input }, options.transfer ?? []);
    const reply = await unlessAborted(this.#life.signal, replied);
    if ("output" in reply) return reply.output as Output<V>;
    const error = new ViewfoldError(reply.code, reply.message);
    if (error.code === "closed") this.#life.abort(error);
    throw error;
  }
}
