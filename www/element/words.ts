import type { Prediction } from "../shared/prediction.js";

const SIDES = "front,front left,left,rear left,rear,rear right,right,front right".split(",");

export const degrees = (azimuth: number) => `${Math.round(azimuth) % 360}°`;

/** Never rounded to certainty. */
export function percent(share: number): string {
  if (share < 0.005) return "<1%";
  return share < 0.995 ? `${Math.round(share * 100)}%` : ">99%";
}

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
