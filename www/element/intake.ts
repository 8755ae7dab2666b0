/** The ways that files come in: the chooser, a drop and a paste. */

import { h } from "./dom.js";

export interface NamedFile {
  /** With its path, if it came in a folder. */
  name: string;
  file: Blob;
}

/** Anything that brings files. */
export type Delivery = Blob | Iterable<Blob> | DataTransfer;

function named(file: Blob): NamedFile {
  return { name: file instanceof File ? file.webkitRelativePath || file.name : "photo", file };
}

async function* walk(entry: FileSystemEntry): AsyncGenerator<NamedFile> {
  if (entry.isFile) {
    const file = await new Promise<File>((...settle) =>
      (entry as FileSystemFileEntry).file(...settle),
    );
    yield { name: entry.fullPath.slice(1), file };
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  // A reader gives a folder's entries a batch at a time, and then an empty batch.
  const next = () => new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
  for (let batch = await next(); batch.length > 0; batch = await next()) {
    for (const child of batch) yield* walk(child);
  }
}

async function dropped({ items }: DataTransfer): Promise<NamedFile[]> {
  // The items can be read only during their event, so before the first `await`.
  const tops = [...items].map((item) => [item.webkitGetAsEntry(), item.getAsFile()] as const);
  const files: NamedFile[] = [];
  for (const [entry, file] of tops) {
    if (entry?.isDirectory) for await (const inner of walk(entry)) files.push(inner);
    else if (file) files.push(named(file));
  }
  return files;
}

/** The files in a delivery, less the hidden ones that systems leave in folders. */
export async function unpack(delivery: Delivery): Promise<NamedFile[]> {
  if (delivery instanceof Blob) return [named(delivery)];
  const files =
    delivery instanceof DataTransfer ? await dropped(delivery) : [...delivery].map(named);
  return files.filter(({ name }) => !name.includes("/."));
}

export class Intake {
  readonly input = h("input", { type: "file", multiple: "", hidden: "" });

  /** Listens on `target`, and marks it with the class `dropping` while files are held over it. */
  constructor(target: HTMLElement, receive: (delivery: Delivery) => void) {
    const { input } = this;
    input.accept = "image/*,.heic,.heif,.vfm";
    input.addEventListener("change", () => {
      receive([...(input.files ?? [])]);
      // Otherwise the same file could not be chosen twice running.
      input.value = "";
    });
    const take = (event: Event, data: DataTransfer | null) => {
      if (!data?.types.includes("Files")) return;
      event.preventDefault();
      target.classList.toggle("dropping", event.type === "dragover");
      if (event.type === "drop" || event.type === "paste") receive(data);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      target.addEventListener(type, (event) => take(event, event.dataTransfer));
    }
    target.addEventListener("paste", (event) => take(event, event.clipboardData));
  }

  /** Opens the system's chooser. */
  choose(what: "photos" | "folder"): void {
    this.input.webkitdirectory = what === "folder";
    this.input.click();
  }
}
