/** Teaching, in the worker. */

import type { TeachVerbs } from "../../shared/verbs/teach.js";
import type { Handlers } from "../answer.js";

export const teach: Handlers<TeachVerbs> = {};
