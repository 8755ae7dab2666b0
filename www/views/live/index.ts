/** A camera or a video, followed. */

import { h } from "../../element/dom.js";
import type { MakeView } from "../../element/views.js";

const live: MakeView = () => ({ element: h("div") });

export default live;
