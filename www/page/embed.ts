/** The iframe form: the query string gives the element's attributes. */

import { ATTRIBUTES } from "../shared/attributes.js";

const query = new URLSearchParams(location.search);
const demo = document.createElement("viewfold-demo");
for (const name of ATTRIBUTES) {
  const value = query.get(name);
  if (value !== null) demo.setAttribute(name, value);
}
document.documentElement.dataset.theme = query.get("theme") ?? "";
document.querySelector("main")?.append(demo);
