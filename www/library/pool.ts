import type { OnProgress } from "./download.js";
import { atEnd, unlessAborted } from "./lifetime.js";

/** Someone who needs a shared thing until `lifetime` ends. */
export interface User {
  lifetime: AbortSignal;
  onProgress?: OnProgress | undefined;
}

type Make<Value> = (life: AbortController, onProgress: OnProgress) => Promise<Value>;

interface Entry<Value> {
  life: AbortController;
  users: Set<User>;
  value: Promise<Value>;
}

/** Things that are made once for all their users, and end with the last of them or on failure. */
export class Pool<Key, Value> {
  readonly #entries = new Map<Key, Entry<Value>>();

  use(key: Key, user: User, make: Make<Value>): Promise<Value> {
    user.lifetime.throwIfAborted();
    const { life, users, value } = this.#entries.get(key) ?? this.#add(key, make);
    users.add(user);
    atEnd(user.lifetime, () => {
      users.delete(user);
      if (users.size === 0) life.abort();
    });
    return unlessAborted(user.lifetime, value);
  }

  #add(key: Key, make: Make<Value>): Entry<Value> {
    const life = new AbortController();
    const users = new Set<User>();
    const value = make(life, (progress) => {
      for (const user of users) user.onProgress?.(progress);
    });
    const entry = { life, users, value };
    this.#entries.set(key, entry);
    atEnd(life.signal, () => this.#entries.delete(key));
    value.catch((error) => life.abort(error));
    return entry;
  }
}
