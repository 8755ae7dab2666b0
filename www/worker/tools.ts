/** The worker of the `tools` build, which is downloaded on demand. */

import { listen } from "./answer.js";
import { core } from "./verbs/core.js";
import { explain } from "./verbs/explain.js";
import { manifold } from "./verbs/manifold.js";
import { teach } from "./verbs/teach.js";
import { track } from "./verbs/track.js";
import { turn } from "./verbs/turn.js";

listen({ ...core, ...manifold, ...track, ...explain, ...teach, ...turn });
