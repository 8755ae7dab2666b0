/** Explaining an answer: the messages, which only the `tools` worker answers. */

export type ExplainVerbs = Record<never, never>;
