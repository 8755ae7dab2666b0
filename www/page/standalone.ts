/** The page as one file, which has no address to embed or to cache. */

import "../element/index.js";
import "./whole-page.js";
