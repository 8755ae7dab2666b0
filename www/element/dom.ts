type Child = Node | string;

/** Makes an element. Strings become text nodes and nothing is parsed, so text stays text. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Record<string, string>, ...children: Child[]) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function fill<E extends Element>(element: E, attributes: object, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export function button(label: Child, onClick: () => void, attributes?: Record<string, string>) {
  const element = h("button", { type: "button", part: "button", ...attributes }, label);
  element.addEventListener("click", onClick);
  return element;
}

const sheets = new Map<string, CSSStyleSheet>();

/** A constructed sheet needs nothing of a Content-Security-Policy, and all elements share it. */
export function adopt(root: ShadowRoot, css: string): void {
  let sheet = sheets.get(css);
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    sheets.set(css, sheet);
  }
  if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets.push(sheet);
}

/** Hands the user a file. */
export function save(name: string, file: Blob): void {
  const href = URL.createObjectURL(file);
  h("a", { href, download: name }).click();
  // Safari reads the address only after it has asked the user.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
