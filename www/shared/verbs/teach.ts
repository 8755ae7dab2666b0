/** Teaching: the messages. */

import type { Handle, PhotoRef } from "../contract.js";
import type { Box, Depth, Pixels } from "../prediction.js";

/** Which way the side nearest the camera moves. To the left, the azimuth grows. */
export type Direction = "left" | "right";

/** What is known of a turn. Whatever is left out is estimated. Views count from 0. */
export interface Marks {
  /** The view of the object's front. With neither this nor `azimuths`, it is the first. */
  front?: number | undefined;
  /** The azimuth of each view, or of some, with null for the others. */
  azimuths?: (number | null | undefined)[] | undefined;
  /** The view that is back where the first was, or the number of views if the next would be. */
  closes?: number | undefined;
  direction?: Direction | undefined;
  /** Whether the views are evenly spaced, as from a turntable. */
  even?: boolean | undefined;
}

/** How a turn went. */
export interface Course {
  /** The azimuth of each view. */
  azimuths: number[];
  /** As in `Marks`, or null if no view came back near the first. */
  closes: number | null;
  direction: Direction;
}

/** A taught object, which fits any model, and what a list shows of it. */
export interface Card {
  name: string;
  /** False if it looks the same from every side, or was added from one photo. */
  hasAzimuth: boolean;
  /** The directions, in steps of 5 degrees, that it was seen from or near. */
  covered: number[];
  /** A small JPEG. */
  portrait: Uint8Array<ArrayBuffer>;
  bytes: Uint8Array<ArrayBuffer>;
}

export interface MeshFile {
  name: string;
  bytes: ArrayBuffer;
}

interface OnePhoto {
  model: Handle;
  name: string;
  photo: PhotoRef;
  box?: Box | undefined;
}

export interface TeachVerbs {
  /** Starts a lesson with no views. */
  lesson(input: { as: Handle }): void;
  show(input: { lesson: Handle; photo: PhotoRef; box: Box | undefined }): void;
  /** Fills a lesson with renders of the mesh among `files`, and gives their azimuths. */
  render(input: { lesson: Handle; files: MeshFile[]; elevation: number | undefined }): number[];
  picture(input: { lesson: Handle; index: number }): Pixels | null;
  /** Neither of these two changes the model. */
  learn(input: { model: Handle; lesson: Handle; name: string; marks: Marks }): [Card, Course];
  glance(input: OnePhoto): Card;
  add(input: OnePhoto & { depth: Depth | undefined }): void;
  /** Adds objects to a model. Gives, for each, why it could not be added, or null. */
  attach(input: { model: Handle; objects: Uint8Array[] }): (string | null)[];
  taught(input: { model: Handle }): Card[];
  rename(input: { object: Uint8Array; name: string }): Card;
}
