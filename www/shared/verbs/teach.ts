/** Teaching: the messages, which only the `tools` worker answers. */

export type TeachVerbs = Record<never, never>;
