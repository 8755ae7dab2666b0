import assert from "node:assert/strict";
import { test } from "node:test";
import { downloadSizes } from "../../pkg-scripts/lib/sizes.mjs";

const BUDGETS = { default: 2_500_000, lite: 1_000_000, element: 25_000 };

for (const [name, bytes] of Object.entries(downloadSizes())) {
  test(`${name} is ${bytes} bytes gzipped, of ${BUDGETS[name]} allowed`, () => {
    assert.ok(bytes <= BUDGETS[name]);
  });
}
