/** The `tools` build. It has a worker of its own, so that long work there holds up no prediction. */

import { ViewfoldError } from "../shared/error.js";
import type { Channel } from "./channel.js";
import { type Build, type Model, useEngine, useModel } from "./engine.js";
import type { User } from "./pool.js";

async function toolsBuild(): Promise<Build> {
  const { default: build } = await import("built:tools").catch(() => {
    throw new ViewfoldError("download", "Could not load the script of the tools.");
  });
  return build;
}

/** The tools' worker, for as long as `user` needs it. */
export async function useTools(user: User): Promise<Channel> {
  return (await useEngine(await toolsBuild(), user)).channel;
}

/** A copy of `model` in the tools' worker, for as long as `user` needs it. */
export async function copyToTools({ channel, handle }: Model, user: User): Promise<Model> {
  return useModel(await toolsBuild(), user, await channel.call("bytes", { model: handle }));
}
