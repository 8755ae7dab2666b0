/** The objects that the user has taught on earlier visits. */

import type { Model } from "../library/engine.js";
import type { User } from "../library/pool.js";

export const DATABASE = "viewfold-taught";

/** Set once the list of objects is in use here, since storage may have refused them. */
export const shelfUse = { opened: false };

/** `model` with those objects added, for as long as `user` needs it. */
export async function withTaught(model: Model, user: User): Promise<Model> {
  // Opening the database would create it, on every site that embeds the element.
  const listing = (async () => indexedDB.databases())().catch(() => []);
  if (!shelfUse.opened && !(await listing).some(({ name }) => name === DATABASE)) return model;
  return (await import("../views/teach/shelf.js")).shelf.joined(model, user);
}
