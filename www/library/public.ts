/** What `viewfold` and `viewfold/lite` both export, beside their own `load`. */

export { type ErrorCode, ViewfoldError } from "../shared/error.js";
export type { Box, Depth, Pixels, Prediction } from "../shared/prediction.js";
export type { Progress } from "./download.js";
export type { ModelSource } from "./engine.js";
export type * from "./methods/manifold.js";
export type * from "./methods/teach.js";
export type * from "./methods/track.js";
export type * from "./methods/turn.js";
export type { Source } from "./source.js";
export type { LoadOptions, PredictOptions, Viewfold } from "./viewfold.js";
