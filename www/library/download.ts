import { ViewfoldError } from "../shared/error.js";
import { builtin, inNode } from "./node.js";

export interface Progress {
  /** Bytes so far, uncompressed. */
  loaded: number;
  /** Bytes in all, or null where that is not known. */
  total: number | null;
}

export type OnProgress = (progress: Progress) => void;

interface Options {
  signal: AbortSignal;
  onProgress?: OnProgress;
  /** The exact length, where it is known in advance. */
  bytes?: number;
}

/** A browser reports a policy violation in a task of its own, after the fetch has failed. */
const VIOLATION_DELAY_MS = 50;

/** Addresses whose last answer was bad, and may be in the HTTP cache. */
const suspect = new Set<string>();

/** Makes the next download of `url` bypass the HTTP cache. */
export function distrust(url: URL): void {
  suspect.add(url.href);
}

/** In Node an address that is not absolute is a file's path. */
export function resolve(address: string | URL): URL {
  if (!inNode) return new URL(address, globalThis.document?.baseURI ?? location.href);
  // A scheme has two letters at least, which leaves Windows' drive letters as paths.
  if (/^[a-z][a-z\d+.-]+:/i.test(String(address))) return new URL(address);
  return builtin("node:url").pathToFileURL(String(address));
}

async function receive(url: URL, { signal, onProgress, bytes }: Options): Promise<Blob> {
  if (inNode && url.protocol === "file:") {
    return new Blob([await builtin("node:fs/promises").readFile(url, { signal })]);
  }
  const cache = suspect.delete(url.href) ? "reload" : "default";
  const response = await fetch(url, { signal, cache });
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
  // Content-Length counts compressed bytes, so it is believed only until more have arrived.
  const length = bytes ?? Number(response.headers.get("content-length"));
  const reader = response.body.getReader();
  const chunks: BlobPart[] = [];
  let loaded = 0;
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    chunks.push(part.value);
    loaded += part.value.length;
    onProgress?.({ loaded, total: loaded <= length ? length : null });
  }
  if (bytes && loaded !== bytes) throw new Error(`${loaded} bytes arrived instead of ${bytes}`);
  return new Blob(chunks);
}

/** Fetches a whole file, whatever content type it is sent with. */
export async function download(url: URL, options: Options): Promise<Blob> {
  let blocked = false;
  const watch = (event: SecurityPolicyViolationEvent) => {
    blocked ||=
      event.disposition === "enforce" &&
      event.effectiveDirective === "connect-src" &&
      url.href.startsWith(event.blockedURI);
  };
  globalThis.addEventListener?.("securitypolicyviolation", watch);
  try {
    return await receive(url, options);
  } catch (thrown) {
    options.signal.throwIfAborted();
    distrust(url);
    await new Promise((done) => setTimeout(done, VIOLATION_DELAY_MS));
    if (blocked) throw forbidden("connect-src", url.host ? url.origin : url.protocol);
    const name = url.protocol === "data:" ? "a data: URL" : url.pathname.split("/").pop();
    throw new ViewfoldError("download", `Could not load ${name}: ${(thrown as Error).message}.`);
  } finally {
    globalThis.removeEventListener?.("securitypolicyviolation", watch);
  }
}

/** The error for a Content-Security-Policy whose `directive` lacks `source`. */
export function forbidden(directive: string, source: string): ViewfoldError {
  return new ViewfoldError(
    "blocked",
    `This site's Content-Security-Policy stops Viewfold: ${directive} must allow ${source}`,
  );
}
