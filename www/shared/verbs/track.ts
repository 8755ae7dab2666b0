/** Tracking: the messages. */

export type TrackVerbs = Record<never, never>;
