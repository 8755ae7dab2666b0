/** The turn between two photos: the messages, which only the `tools` worker answers. */

export type TurnVerbs = Record<never, never>;
