/** Tracking, in the worker. */

import type { TrackVerbs } from "../../shared/verbs/track.js";
import type { Handlers } from "../answer.js";

export const track: Handlers<TrackVerbs> = {};
