/** The types of src/web/turn.rs. */
declare module "built:bindings" {
  interface Recogniser {
    turn(
      first: Pixels,
      second: Pixels,
      hints: import("../../shared/turn.js").TurnHints,
    ): import("../../shared/turn.js").Turn;
  }
  export class TurnChain {
    push(frame: Pixels, box: Box | undefined): import("../../shared/turn.js").Turned;
    free(): void;
  }
}
