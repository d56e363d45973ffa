// Finds the prefixlint to start.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { basename, resolve } from "node:path";
import { promisify } from "node:util";

const TIMEOUT_MS = 30_000;

export interface Program {
  command: string;
  args: string[];
}

export interface Places {
  setting: string;
  python: string | undefined;
  folder: string | undefined;
}

/** A setting that is wrong has no fallback, which would hide the mistake. */
export function candidates({ setting, python, folder }: Places): Program[] {
  if (setting) {
    const path = setting
      .replace(/^~(?=[\\/])/, homedir)
      .replace(/^\$\{workspaceFolder\}/, () => folder ?? ".");
    return [{ command: basename(path) === path ? path : resolve(folder ?? "", path), args: [] }];
  }
  // Without -P, Python would import the checked project's modules in place of its own.
  const selected = python ? [{ command: python, args: ["-P", "-m", "prefixlint"] }] : [];
  return [...selected, { command: "prefixlint", args: [] }];
}

export async function firstThatRuns(
  programs: Program[],
  log: (line: string) => void,
): Promise<Program | undefined> {
  for (const program of programs) {
    const { command, args } = program;
    try {
      const { stdout } = await promisify(execFile)(command, [...args, "--version"], {
        timeout: TIMEOUT_MS,
      });
      log(`${command}: ${stdout.trim()}`);
      if (stdout.startsWith("prefixlint")) {
        return program;
      }
    } catch (error) {
      log(String(error).trim());
    }
  }
  return undefined;
}
