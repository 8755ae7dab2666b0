/** Detection, in the worker. */

import type { ManifoldVerbs } from "../../shared/verbs/manifold.js";
import type { Handlers } from "../answer.js";

export const manifold: Handlers<ManifoldVerbs> = {};
