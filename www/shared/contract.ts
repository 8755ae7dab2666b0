/** The messages between a page and its worker. */

import type { ErrorCode } from "./error.js";
import type { Box, Hints, Hog, Pixels, Prediction, Size } from "./prediction.js";
import type { ExplainVerbs } from "./verbs/explain.js";
import type { ManifoldVerbs } from "./verbs/manifold.js";
import type { TeachVerbs } from "./verbs/teach.js";
import type { TrackVerbs } from "./verbs/track.js";
import type { TurnVerbs } from "./verbs/turn.js";

/** A photo in a form that can be posted to a worker. */
export type Portable = Blob | ImageBitmap | Pixels;

/** Names something that the worker holds until `release`. The caller chooses the number. */
export type Handle = number;

/** A photo that the worker holds, or one to decode for this call alone. */
export type PhotoRef = Handle | Portable;

export interface Verbs
  extends CoreVerbs,
    ExplainVerbs,
    ManifoldVerbs,
    TeachVerbs,
    TrackVerbs,
    TurnVerbs {}

export interface CoreVerbs {
  start(input: { wasm: ArrayBuffer }): void;
  /** Reads a .vfm file, or without one the embedded model. */
  load(input: { as: Handle; bytes: ArrayBuffer | undefined }): { categories: string[] };
  /** The model as a .vfm file. */
  bytes(input: { model: Handle }): Uint8Array<ArrayBuffer>;
  /** Decodes a photo once, for the calls that follow. */
  open(input: { as: Handle; photo: Portable }): Size;
  release(input: { handle: Handle }): void;
  /** An upright copy for display, no longer than `side` either way. */
  preview(input: { photo: PhotoRef; side: number }): ImageBitmap;
  predict(input: { model: Handle; photo: PhotoRef } & Hints): Timed;
  hog(input: { model: Handle; photo: PhotoRef; box: Box }): Hog;
}

export interface Timed {
  prediction: Prediction;
  /** From decoded pixels to the answer. */
  elapsedMs: number;
}

export type Verb = keyof Verbs;
export type Input<V extends Verb> = Parameters<Verbs[V]>[0];
export type Output<V extends Verb> = ReturnType<Verbs[V]>;

/** The worker has one request at a time, so a reply needs no identifier. */
export interface Request<V extends Verb = Verb> {
  verb: V;
  input: Input<V>;
}

export type Reply = { output: unknown } | { code: ErrorCode; message: string };

/** Whether `value` is a bitmap. Node has none, nor the class. */
export function isBitmap(value: unknown): value is ImageBitmap {
  return typeof ImageBitmap !== "undefined" && value instanceof ImageBitmap;
}
