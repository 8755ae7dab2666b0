/** A rectangle, in pixels of the upright photo at its full size, from its top left. */
export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Size {
  width: number;
  height: number;
}

/** RGBA pixels, four bytes each, row by row from the top left. An `ImageData` is one. */
export interface Pixels extends Size {
  data: Uint8Array | Uint8ClampedArray;
}

/** Millimetres, row by row from the top left, with 0 where there is no reading. */
export interface Depth extends Size {
  data: Uint16Array;
}

/** What the caller already knows about a photo. */
export interface Hints {
  /** Where the object is. Without it, the main object is located. */
  box?: Box | undefined;
  /** What the object is. With it, the answer's category is never null. */
  category?: string | undefined;
  /** For a model that uses depth. */
  depth?: Depth | undefined;
}

/** What the object is and which way it faces. */
export interface Prediction {
  /** Null for "none of these". */
  category: string | null;
  /** The chance that the first of `categories` is right, from 0 to 1. */
  confidence: number;
  /**
   * Degrees: at 0 the front faces the camera, at 90 it points to the left of the picture.
   * Null when the category is, or when the object looks the same from every side.
   */
  azimuth: number | null;
  /** Degrees that the camera is above the object's horizontal, where the model knows it. */
  elevation: number | null;
  /** The individual object, for models that tell them apart. */
  instance?: string;
  box: Box;
  /** The model's categories, likeliest first. */
  categories: { category: string; probability: number }[];
  /** The chance of each direction, in steps of 5 degrees. Empty when `azimuth` is null. */
  azimuths: { azimuth: number; probability: number }[];
}

/** The histogram of oriented gradients of an object, for drawing. */
export interface Hog {
  /** The area that the cells cover. */
  box: Box;
  columns: number;
  rows: number;
  /** rows x columns x 9. Bin k is a gradient k * 20 degrees clockwise from +x, in a square cell. */
  strengths: number[];
}
