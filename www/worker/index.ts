/** The worker's entry: answers each request with one reply. */

import { type Input, isBitmap, type Reply, type Request, type Verb } from "../shared/contract.js";
import { asViewfoldError, ViewfoldError } from "../shared/error.js";
import { verbs } from "./verbs.js";

async function answer<V extends Verb>(verb: V, input: Input<V>): Promise<Reply> {
  try {
    return { output: await verbs[verb](input) };
  } catch (thrown) {
    // A trap leaves the instance's memory in an unknown state, so nothing more may run in it.
    const { code, message } =
      thrown instanceof WebAssembly.RuntimeError
        ? new ViewfoldError("closed", `The recogniser stopped: ${thrown.message}.`)
        : asViewfoldError(thrown, verb === "load" ? "model" : "input");
    return { code, message };
  }
}

self.addEventListener("message", async ({ data }: MessageEvent<Request>) => {
  const reply = await answer(data.verb, data.input);
  self.postMessage(reply, "output" in reply && isBitmap(reply.output) ? [reply.output] : []);
});

self.addEventListener("messageerror", () => {
  const reply: Reply = { code: "input", message: "The photo could not be passed to the worker." };
  self.postMessage(reply);
});
