import type { Prediction } from "../shared/prediction.js";

const SIDES = "front,front left,left,rear left,rear,rear right,right,front right".split(",");

export const degrees = (azimuth: number) => `${Math.round(azimuth) % 360}°`;

export const percent = (share: number) => `${Math.round(share * 100)}%`;

export const what = ({ category }: Prediction) => category ?? "none of these";

/** Which side the camera sees. A front that points to the picture's left shows the left side. */
export function whichWay({ azimuth }: Prediction): string {
  if (azimuth === null) return "looks the same from every side";
  return `seen from the ${SIDES[Math.round(azimuth / 45) % 8]}, ${degrees(azimuth)}`;
}

/** Such as "car, seen from the front left, 35°". */
export function describe(prediction: Prediction): string {
  const name = what(prediction);
  return prediction.category === null ? name : `${name}, ${whichWay(prediction)}`;
}
