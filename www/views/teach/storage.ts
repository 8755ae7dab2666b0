/** Taught objects in IndexedDB. Each is one record, written whole or not at all. */

import { DATABASE } from "../../element/taught.js";
import type { Card } from "../../shared/verbs/teach.js";

const STORE = "objects";

export interface Kept extends Card {
  /** Unique across tabs, and in the order of teaching. */
  id: string;
}

function open(): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(DATABASE, 1);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE, { keyPath: "id" });
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** Resolves once the transaction is on disk. A full disk shows only then, as an abort. */
async function transact<T>(
  mode: IDBTransactionMode,
  act: (store: IDBObjectStore) => IDBRequest<T>,
) {
  const database = await open();
  try {
    return await new Promise<T>((resolve, reject) => {
      const transaction = database.transaction(STORE, mode, { durability: "strict" });
      const request = act(transaction.objectStore(STORE));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      // Otherwise it would wait for this page's next turn, which a reload may never give it.
      transaction.commit();
    });
  } finally {
    database.close();
  }
}

export const readAll = () => transact<Kept[]>("readonly", (store) => store.getAll());

export const write = (object: Kept) => transact("readwrite", (store) => store.put(object));

export const erase = (id: string) => transact("readwrite", (store) => store.delete(id));
