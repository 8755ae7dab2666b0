import type { Box } from "./prediction.js";

/** `flow` is the default, and by far the most accurate. docs/turn.md compares them. */
export type TurnMethod = "flow" | "paper" | "perceptron" | "pca" | "displacement";

export type TurnReason = "nothing-to-follow" | "too-little-in-common" | "too-few-matches";

export interface TurnHints {
  method?: TurnMethod | undefined;
  /** Where the object is in the first photo and in the second. */
  boxes?: [Box | undefined, Box | undefined] | undefined;
  /** What the object is, so that the model's projectors follow it past 30 degrees. */
  category?: string | undefined;
  /** Asks for the answer's `drawing`. */
  drawing?: boolean | undefined;
}

/** One place in both photos, as `[x, y]` in each one's pixels. */
export interface TurnLink {
  first: [number, number];
  second: [number, number];
  /** For a match, its index in `clusters`. */
  cluster?: number;
}

export interface TurnDrawing {
  /** The SIFT matches that RANSAC kept. */
  matches: TurnLink[];
  /** The centres of their Neural Gas clusters. The first is the paper's anchor. */
  clusters: TurnLink[];
  /** The patches of dense flow that were found in both directions. */
  flow: TurnLink[];
}

export interface Turn {
  /** The second azimuth less the first, in degrees: positive is clockwise from above. */
  turn: number | null;
  /** The true turn is within this many degrees of `turn` about nine times in ten. */
  uncertainty: number | null;
  /** Why `turn` is null. */
  reason: TurnReason | null;
  /** `reason`, in words for a user. */
  message?: string;
  /** The category or taught object whose projectors helped. */
  category?: string;
  drawing?: TurnDrawing;
}

export interface Turned {
  /** Degrees since the first frame, with the sign of a `Turn`. It goes on past 360. */
  turned: number;
  uncertainty: number;
  /** Why this frame could not be placed. `turned` is then the last that was known. */
  reason: TurnReason | null;
  /** How many times the object was lost for good. What it turned meanwhile is not counted. */
  gaps: number;
}
