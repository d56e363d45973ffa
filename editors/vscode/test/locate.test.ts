import { deepEqual, equal } from "node:assert/strict";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { test } from "node:test";
import { candidates, firstThatRuns } from "../src/locate";

const folder = resolve("shop");

test("the selected Python comes ahead of PATH, and cannot import from the project", () => {
  deepEqual(candidates({ setting: "", python: "python3", folder }), [
    { command: "python3", args: ["-P", "-m", "prefixlint"] },
    { command: "prefixlint", args: [] },
  ]);
});

const SETTINGS = {
  lint: "lint",
  "bin/lint": resolve(folder, "bin/lint"),
  "${workspaceFolder}/bin/lint": resolve(folder, "bin/lint"),
  "~/bin/lint": resolve(homedir(), "bin/lint"),
};
for (const [setting, command] of Object.entries(SETTINGS)) {
  test(`the setting ${setting} is the only candidate`, () => {
    deepEqual(candidates({ setting, python: "python3", folder }), [{ command, args: [] }]);
  });
}

test("what is missing, fails or is another program is passed over", async () => {
  const node = (script: string) => ({ command: process.execPath, args: ["-e", script, "--"] });
  const wrong = [{ command: resolve("missing"), args: [] }, node("process.exit(1)"), node("0")];
  const right = node("console.log('prefixlint 1.0')");
  const lines: string[] = [];
  equal(await firstThatRuns([...wrong, right], (line) => lines.push(line)), right);
  equal(lines.length, 4);
  equal(await firstThatRuns(wrong, () => {}), undefined);
});
