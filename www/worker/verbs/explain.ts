/** Explaining an answer, in the worker. */

import type { ExplainVerbs } from "../../shared/verbs/explain.js";
import type { Handlers } from "../answer.js";

export const explain: Handlers<ExplainVerbs> = {};
