import type { Box, Hog } from "../../shared/prediction.js";

const BINS = 9;

/** Draws each cell's edges, which run across its gradients, over the darkened `area`. */
export function drawHog(context: CanvasRenderingContext2D, hog: Hog, area: Box): void {
  const [width, height] = [area.width / hog.columns, area.height / hog.rows];
  const strongest = hog.strengths.reduce((most, strength) => Math.max(most, strength), 1e-6);
  context.save();
  context.fillStyle = "#000b";
  context.fillRect(area.x, area.y, area.width, area.height);
  context.strokeStyle = "#fff";
  context.lineCap = "round";
  context.lineWidth = Math.max(0.75, Math.min(width, height) / 16);
  hog.strengths.forEach((strength, index) => {
    const cell = Math.floor(index / BINS);
    const x = area.x + ((cell % hog.columns) + 0.5) * width;
    const y = area.y + (Math.floor(cell / hog.columns) + 0.5) * height;
    const gradient = ((index % BINS) * Math.PI) / BINS;
    const [dx, dy] = [-Math.sin(gradient) * width * 0.45, Math.cos(gradient) * height * 0.45];
    context.globalAlpha = (strength / strongest) ** 2;
    context.beginPath();
    context.moveTo(x - dx, y - dy);
    context.lineTo(x + dx, y + dy);
    context.stroke();
  });
  context.restore();
}
