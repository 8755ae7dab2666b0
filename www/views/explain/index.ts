/** How the answer was reached. */

import { h } from "../../element/dom.js";
import type { MakeView } from "../../element/views.js";

const explain: MakeView = () => ({ element: h("div") });

export default explain;
