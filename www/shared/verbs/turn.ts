/** The turn between two photos: the messages, which only the `tools` worker answers. */

import type { Handle, PhotoRef } from "../contract.js";
import type { Box } from "../prediction.js";
import type { Turn, Turned, TurnHints } from "../turn.js";

export interface TurnVerbs {
  turn(input: { model: Handle; photos: [PhotoRef, PhotoRef] } & TurnHints): Turn;
  startChain(input: { as: Handle }): void;
  extendChain(input: { chain: Handle; photo: PhotoRef; box?: Box | undefined }): Turned;
}
