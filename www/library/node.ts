/** Node's modules, reached without an import so that no bundler tries to follow them. */
export const builtin: typeof process.getBuiltinModule = (name: string) =>
  globalThis.process.getBuiltinModule(name);

export const inNode = typeof Worker === "undefined" && "process" in globalThis;
