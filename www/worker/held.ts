/** What the worker keeps between calls. */

import type { Handle, PhotoRef } from "../shared/contract.js";
import { ViewfoldError } from "../shared/error.js";
import { Photo } from "./photo.js";

export const held = new Map<Handle, { free(): void }>();

export function find<T>(handle: Handle): T {
  const value = held.get(handle);
  if (!value) throw new ViewfoldError("input", "That photo or model has been released.");
  return value as T;
}

export async function withPhoto<T>(ref: PhotoRef, use: (photo: Photo) => Promise<T>): Promise<T> {
  if (typeof ref === "number") return use(find(ref));
  const photo = await Photo.open(ref);
  try {
    return await use(photo);
  } finally {
    photo.free();
  }
}
