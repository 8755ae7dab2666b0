/** The user's taught objects: those in storage, and those that storage refused. */

import { DATABASE, shelfUse } from "../../element/taught.js";
import { type Model, useModel } from "../../library/engine.js";
import { within } from "../../library/lifetime.js";
import type { User } from "../../library/pool.js";
import { copyToTools } from "../../library/tools.js";
import type { Card } from "../../shared/verbs/teach.js";
import { erase, type Kept, readAll, write } from "./storage.js";

let counter = 0;

/** Fires `change` when the objects do, in this tab or another. */
class Shelf extends EventTarget {
  /** Objects that last only as long as the page. */
  readonly unsaved = new Map<string, Kept>();
  /** Why an object could not be added to the model, by its id. */
  readonly faults = new Map<string, string>();
  readonly #tabs = new BroadcastChannel(DATABASE);

  constructor() {
    super();
    shelfUse.opened = true;
    this.#tabs.onmessage = () => this.dispatchEvent(new Event("change"));
  }

  /** Oldest first. */
  async list(): Promise<Kept[]> {
    const stored = await readAll().catch(() => []);
    const all = new Map([...stored.map((object) => [object.id, object] as const), ...this.unsaved]);
    return [...all.values()].sort((a, b) => (a.id < b.id ? -1 : 1));
  }

  /** Adds objects, and replaces those that have an id. What storage refuses is kept in `unsaved`. */
  async put(...objects: (Card | Kept)[]): Promise<void> {
    for (const object of objects) {
      const id = `${Date.now()}-${String(counter++).padStart(6, "0")}-${Math.random()}`;
      const kept = { id, ...object };
      await write(kept).then(
        () => this.unsaved.delete(kept.id),
        () => this.unsaved.set(kept.id, kept),
      );
    }
    this.#changed();
  }

  async remove({ id }: Kept): Promise<void> {
    const wasUnsaved = this.unsaved.delete(id);
    await erase(id).catch((thrown) => {
      if (!wasUnsaved) throw thrown;
    });
    this.#changed();
  }

  /** `model` with all the objects added, for as long as `user` needs it. */
  async joined(model: Model, user: User): Promise<Model> {
    const objects = await this.list();
    if (objects.length === 0) return model;
    const life = within(user.lifetime);
    try {
      const { channel, handle } = await copyToTools(model, { ...user, lifetime: life.signal });
      const input = { model: handle, objects: objects.map(({ bytes }) => bytes) };
      const faults = await channel.call("attach", input);
      this.faults.clear();
      for (const [at, { id }] of objects.entries()) if (faults[at]) this.faults.set(id, faults[at]);
      return await useModel(model.build, user, await channel.call("bytes", { model: handle }));
    } finally {
      life.abort();
    }
  }

  #changed(): void {
    this.#tabs.postMessage(null);
    this.dispatchEvent(new Event("change"));
  }
}

export const shelf = new Shelf();
