/** The panel that writes the HTML for embedding. */

/** Made by the DOM, which quotes whatever was typed. */
function tag(name: string, attributes: Record<string, string>): string {
  const element = document.implementation.createHTMLDocument().createElement(name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element.outerHTML;
}

function snippet(form: HTMLFormElement): string {
  const chosen = [...new FormData(form)].filter(([, value]) => value !== "");
  const { form: kind, ...attributes } = Object.fromEntries(chosen) as Record<string, string>;
  if (attributes.compact) attributes.compact = "";
  if (kind === "script") {
    const src = new URL("viewfold-element.js", location.href).href;
    return `${tag("script", { type: "module", src })}\n${tag("viewfold-demo", attributes)}`;
  }
  const address = new URL("embed.html", location.href);
  address.search = String(new URLSearchParams(attributes));
  return tag("iframe", {
    src: address.href,
    title: "Viewfold",
    width: "100%",
    height: "760",
    loading: "lazy",
    allow: "camera; clipboard-write",
  });
}

export function startSnippetPanel(panel: HTMLElement): void {
  const form = panel.querySelector("form") as HTMLFormElement;
  const text = panel.querySelector("textarea") as HTMLTextAreaElement;
  const status = panel.querySelector("[role=status]") as HTMLElement;
  const write = () => {
    text.value = snippet(form);
    status.textContent = "";
  };
  form.addEventListener("input", write);
  form.addEventListener("submit", (event) => event.preventDefault());
  panel.querySelector("button")?.addEventListener("click", async () => {
    text.select();
    try {
      await navigator.clipboard.writeText(text.value);
      status.textContent = "Copied.";
    } catch {
      status.textContent = "The browser refused. The snippet is selected for you to copy.";
    }
  });
  write();
  panel.hidden = false;
}
