/** A batch's results, in the two forms that `viewfold predict` prints. */

import { csvFormatRows } from "d3-dsv";
import type { Prediction } from "../../shared/prediction.js";

export type Row = { image: string } & Partial<Prediction & { error: string }>;

const COLUMNS = "image,category,confidence,azimuth,elevation,x,y,width,height,error".split(",");

/** A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. */
function cell(value: unknown): string {
  return typeof value === "string" ? value.replace(/^[=+\-@\t\r]/, "'$&") : String(value ?? "");
}

export function toCsv(rows: Row[]): Blob {
  const lines = rows.map((row) => {
    const flat: Record<string, unknown> = { ...row, ...row.box };
    return COLUMNS.map((column) => cell(flat[column]));
  });
  return new Blob([csvFormatRows([COLUMNS, ...lines]), "\n"], { type: "text/csv" });
}

export function toJsonLines(rows: Row[]): Blob {
  const lines = rows.map((row) => `${JSON.stringify(row)}\n`);
  return new Blob(lines, { type: "application/jsonl" });
}
