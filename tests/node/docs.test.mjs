// The examples in docs/command-line.md, as they are written, one after another in one folder.

import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { test } from "node:test";
import { examples, execute, program, scratch } from "../support/command.mjs";
import { PHOTO, samplePath, samples } from "../support/photos.mjs";

const cwd = scratch();
cpSync(PHOTO, join(cwd, "photo.jpg"));
for (const photo of samples.photos) cpSync(samplePath(photo), join(cwd, "photos", photo.file));
const env = { ...process.env, PATH: dirname(program) + delimiter + process.env.PATH };

for (const example of examples("docs/command-line.md", "sh")) {
  test(example.split("\n")[0], () =>
    assert.doesNotReject(execute("sh", ["-ec", example], { cwd, env })),
  );
}
