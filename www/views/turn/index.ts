/** The turn between two photos. */

import { h } from "../../element/dom.js";
import type { MakeView } from "../../element/views.js";

const turn: MakeView = () => ({ element: h("div") });

export default turn;
