/** What went wrong, for programs; the message says it for people. */
export type ErrorCode =
  /** The browser lacks WebAssembly or its SIMD instructions. */
  | "unsupported"
  /** The page's Content-Security-Policy forbids something that is needed. */
  | "blocked"
  /** A file did not arrive whole. Trying again may help. */
  | "download"
  /** The model's bytes are not a model that this version reads. */
  | "model"
  /** The photo, the box or the category cannot be used. The next call is unaffected. */
  | "input"
  /** The recogniser was closed, or its worker stopped. Load it again. */
  | "closed";

/** Every failure of Viewfold's, other than an abort, which rejects with the signal's reason. */
export class ViewfoldError extends Error {
  override readonly name = "ViewfoldError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

/** `thrown` itself if it already has a code, or else its message under `code`. */
export function asViewfoldError(thrown: unknown, code: ErrorCode): ViewfoldError {
  if (thrown instanceof ViewfoldError) return thrown;
  return new ViewfoldError(code, thrown instanceof Error ? thrown.message : String(thrown));
}
