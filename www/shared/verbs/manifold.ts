/** Detection: the messages. */

export type ManifoldVerbs = Record<never, never>;
