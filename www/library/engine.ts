/** Starts each wasm build once, and reads each model once, however many users they have. */

import { simd } from "wasm-feature-detect";
import type { Handle } from "../shared/contract.js";
import { ViewfoldError } from "../shared/error.js";
import { Channel } from "./channel.js";
import { distrust, download, forbidden, type OnProgress, resolve } from "./download.js";
import { Pool, type User } from "./pool.js";

/** One of the package's own files. */
interface Asset {
  /** A function, so that importing does no work. */
  url(): URL;
  bytes: number;
}

/** A wasm file, and the source text of the worker that runs it. */
export interface Build {
  wasm: Asset;
  worker: Asset;
}

/** The address or the bytes of a .vfm file. */
export type ModelSource = string | URL | Blob | ArrayBuffer | ArrayBufferView;

/** A model that a worker holds. */
export interface Model {
  build: Build;
  channel: Channel;
  handle: Handle;
  categories: string[];
}

interface Engine {
  channel: Channel;
  /** By address; the embedded model is under `undefined`. */
  models: Pool<unknown, Model>;
}

const EMPTY_MODULE = new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]);

const engines = new Pool<Build, Engine>();

async function checkSupport(): Promise<void> {
  if (typeof WebAssembly === "undefined" || !(await simd())) {
    throw new ViewfoldError(
      "unsupported",
      "Viewfold needs WebAssembly with SIMD, which this browser lacks or has turned off. " +
        "Use a current Chrome, Edge or Firefox, or Safari 16.4 or later.",
    );
  }
  await WebAssembly.compile(EMPTY_MODULE).catch(() => {
    throw forbidden("script-src", "'wasm-unsafe-eval'");
  });
}

async function start(build: Build, life: AbortController, onProgress: OnProgress): Promise<Engine> {
  await checkSupport();
  const { signal } = life;
  const fetchAsset = ({ url, bytes }: Asset, options = {}) =>
    download(url(), { signal, bytes, ...options });
  const [wasm, channel] = await Promise.all([
    fetchAsset(build.wasm, { onProgress }).then((file) => file.arrayBuffer()),
    fetchAsset(build.worker).then(async (file) => new Channel(await file.text(), life)),
  ]);
  await channel.call("start", { wasm }, { transfer: [wasm] }).catch((error) => {
    for (const { url } of [build.wasm, build.worker]) distrust(url());
    throw error;
  });
  return { channel, models: new Pool() };
}

/** Starts a build's worker, with no model in it yet, for as long as `user` needs it. */
export function useEngine(build: Build, user: User): Promise<Engine> {
  return engines.use(build, user, (...args) => start(build, ...args));
}

/** Loads `source`, or the build's embedded model, for as long as `user` needs it. */
export async function useModel(build: Build, user: User, source?: ModelSource): Promise<Model> {
  const url = typeof source === "string" || source instanceof URL ? resolve(source) : undefined;
  // Copied now, since the caller may reuse a buffer while the engine starts.
  const given = source === undefined || url ? undefined : new Blob([source as BlobPart]);
  const { channel, models } = await useEngine(build, user);
  return models.use(url?.href ?? given, user, async ({ signal }, onProgress) => {
    const file = url ? await download(url, { signal, onProgress }) : given;
    const bytes = await file?.arrayBuffer();
    const handle = channel.handle(signal);
    const transfer = bytes ? [bytes] : [];
    try {
      const loaded = await channel.call("load", { as: handle, bytes }, { signal, transfer });
      return { build, channel, handle, ...loaded };
    } catch (error) {
      if (url) distrust(url);
      throw error;
    }
  });
}
