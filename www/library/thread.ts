/** One worker, in a browser or in Node, started from its source text. */

import type { Reply, Request } from "../shared/contract.js";
import { ViewfoldError } from "../shared/error.js";
import { forbidden } from "./download.js";
import { builtin, inNode } from "./node.js";

export interface Thread {
  post(request: Request, transfer: Transferable[]): void;
  stop(): void;
}

interface Listeners {
  onReply(reply: Reply): void;
  onFailure(error: ViewfoldError): void;
}

function stopped(cause: string): ViewfoldError {
  return new ViewfoldError("closed", `The recogniser's worker stopped: ${cause}`);
}

/** A blob has the page's origin, so this works from any host, any bundler and file:. */
function browserThread(source: string, { onReply, onFailure }: Listeners): Thread {
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  let worker: Worker;
  try {
    worker = new Worker(url);
  } catch (thrown) {
    URL.revokeObjectURL(url);
    throw thrown instanceof TypeError
      ? forbidden("require-trusted-types-for", "a worker's URL, through a default policy")
      : forbidden("worker-src", "blob:");
  }
  worker.onmessage = ({ data }) => onReply(data);
  // A script that threw has a message. One that was never allowed to load has none.
  worker.onerror = ({ message }) =>
    onFailure(message ? stopped(message) : forbidden("worker-src", "blob:"));
  return {
    post: (request, transfer) => worker.postMessage(request, transfer),
    stop() {
      worker.terminate();
      URL.revokeObjectURL(url);
    },
  };
}

/** Keeps the process alive only while a request is being answered. */
function nodeThread(source: string, { onReply, onFailure }: Listeners): Thread {
  const prelude = 'globalThis.self = process.getBuiltinModule("node:worker_threads").parentPort;';
  const { Worker } = builtin("node:worker_threads");
  const worker = new Worker(prelude + source, { eval: true, execArgv: [] });
  worker.on("message", (reply) => {
    worker.unref();
    onReply(reply);
  });
  worker.on("error", (error: Error) => onFailure(stopped(error.message)));
  return {
    post(request, transfer) {
      worker.postMessage(request, transfer as ArrayBuffer[]);
      worker.ref();
    },
    stop: () => void worker.terminate(),
  };
}

export const startThread = inNode ? nodeThread : browserThread;
