/** The worker's side of the contract: each request gets one reply. */

import { isBitmap, type Reply, type Request, type Verbs } from "../shared/contract.js";
import { asViewfoldError, ViewfoldError } from "../shared/error.js";

/** A function for each of some verbs, which may take its time. */
export type Handlers<Some> = {
  [V in keyof Some]: Some[V] extends (input: infer In) => infer Out
    ? (input: In) => Out | Promise<Out>
    : never;
};

async function answer(
  handlers: Partial<Handlers<Verbs>>,
  { verb, input }: Request,
): Promise<Reply> {
  try {
    const handler = handlers[verb];
    if (!handler) throw new Error(`This worker does not answer "${verb}".`);
    return { output: await handler(input as never) };
  } catch (thrown) {
    // A trap leaves the instance's memory in an unknown state, so nothing more may run in it.
    const { code, message } =
      thrown instanceof WebAssembly.RuntimeError
        ? new ViewfoldError("closed", `The recogniser stopped: ${thrown.message}.`)
        : asViewfoldError(thrown, verb === "load" ? "model" : "input");
    return { code, message };
  }
}

export function listen(handlers: Partial<Handlers<Verbs>>): void {
  self.addEventListener("message", async ({ data }: MessageEvent<Request>) => {
    const reply = await answer(handlers, data);
    self.postMessage(reply, "output" in reply && isBitmap(reply.output) ? [reply.output] : []);
  });
  self.addEventListener("messageerror", () => {
    const reply: Reply = { code: "input", message: "The photo could not be passed to the worker." };
    self.postMessage(reply);
  });
}
