/** The turn between two photos, in the worker. */

import type { TurnVerbs } from "../../shared/verbs/turn.js";
import type { Handlers } from "../answer.js";

export const turn: Handlers<TurnVerbs> = {};
