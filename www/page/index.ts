/** The served page, around the element. */

import "./whole-page.js";
import { startSnippetPanel } from "./snippet.js";

startSnippetPanel(document.querySelector("#embed") as HTMLElement);

// Caching waits for the first answer, so as not to slow it. Where the browser refuses a service
// worker, as on plain http or in some private windows, the page only loses its offline copy.
addEventListener(
  "viewfold-result",
  () => navigator.serviceWorker?.register("service-worker.js").catch(() => {}),
  { once: true },
);
