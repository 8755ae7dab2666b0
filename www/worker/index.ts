/** The worker of the `default` and `lite` builds. */

import { listen } from "./answer.js";
import { core } from "./verbs/core.js";
import { manifold } from "./verbs/manifold.js";
import { track } from "./verbs/track.js";

listen({ ...core, ...manifold, ...track });
