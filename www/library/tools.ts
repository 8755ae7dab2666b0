/** The `tools` build. It has a worker of its own, so that long work there holds up no prediction. */

import build from "built:tools";
import type { Channel } from "./channel.js";
import { type Model, useEngine, useModel } from "./engine.js";
import type { User } from "./pool.js";

/** The tools' worker, for as long as `user` needs it. */
export async function useTools(user: User): Promise<Channel> {
  return (await useEngine(build, user)).channel;
}

/** A copy of `model` in the tools' worker, for as long as `user` needs it. */
export async function copyToTools({ channel, handle }: Model, user: User): Promise<Model> {
  return useModel(build, user, await channel.call("bytes", { model: handle }));
}
