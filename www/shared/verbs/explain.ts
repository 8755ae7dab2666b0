/** Explaining an answer: the messages, which only the `tools` worker answers. */

import type { Handle, PhotoRef } from "../contract.js";
import type { Box, Hog } from "../prediction.js";

export type Point = [x: number, y: number, z: number];

/** Styles and one photo's inconsistent views, inside the unit ball. */
export interface StylePlot {
  categories: string[];
  points: [category: number, place: Point][];
  /** The photo's style were it seen from each evenly spaced azimuth from 0. */
  curve: Point[];
  /** Whether the points are drawn from the projectors, and are not training objects. */
  sampled: boolean;
}

/** How a model reads one object. It is `Explanation` in Rust. */
export interface Explanation {
  /** Rows of energies: for evenly spaced azimuths from 0, or one for all views. */
  projectors: { name: string; energies: number[] }[];
  winner: [row: number, column: number];
  descriptor: number[];
  reconstruction: number[];
  /** The reconstruction as a HOG's strengths. */
  strengths: number[];
  /** Whether the descriptor is a reduction, so that `strengths` only shows what excites the winner. */
  reduced: boolean;
  styles: StylePlot | null;
}

export interface ExplainVerbs {
  explain(input: {
    model: Handle;
    photo: PhotoRef;
    box: Box;
    category: string | undefined;
  }): Explanation & { hog: Hog };
}
