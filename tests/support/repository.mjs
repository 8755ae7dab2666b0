import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { output, root } from "../../pkg-scripts/lib/run.mjs";
import { execute, scratch } from "./command.mjs";

/** Commits the checkout as it is now to a new repository, and returns that one's URL. */
export async function publishToGit() {
  const folder = scratch();
  const names = output("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  for (const name of names.split("\0").filter((name) => name && existsSync(join(root, name)))) {
    cpSync(join(root, name), join(folder, name));
  }
  const settings = ["user.name=test", "user.email=test@example.com", "commit.gpgsign=false"];
  for (const args of [["init"], ["add", "."], ["commit", "-m", "Test"]]) {
    await execute("git", [...settings.flatMap((setting) => ["-c", setting]), ...args], {
      cwd: folder,
    });
  }
  return pathToFileURL(folder).href;
}
