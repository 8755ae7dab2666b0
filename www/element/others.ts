/** The other objects in the photo. */

import type { Context } from "./context.js";
import { h } from "./dom.js";

/** `layer` lies over the photo, and `control` goes among the tools. */
export function others(_context: Context): { layer: HTMLElement; control: HTMLElement } {
  return { layer: h("div"), control: h("div", { hidden: "" }) };
}
