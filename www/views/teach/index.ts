/** Teaching the user's own objects. */

import { h } from "../../element/dom.js";
import type { MakeView } from "../../element/views.js";

const teach: MakeView = () => ({ element: h("div") });

export default teach;
