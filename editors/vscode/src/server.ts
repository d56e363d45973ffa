// Starts and stops the language server.

import { PVSC_EXTENSION_ID, PythonExtension } from "@vscode/python-extension";
import { commands, extensions, type LogOutputChannel, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { candidates, firstThatRuns } from "./locate";

export const SHOW_MAP = "prefixlint.showMap";

const NOT_INSTALLED =
  "prefixlint was not found in the selected Python environment or on PATH. To install it, run " +
  "`pip install .` in a clone of its repository, with Python 3.11 or later. Or set prefixlint.path.";
const WRONG_SETTING = "prefixlint.path does not name a prefixlint that runs.";

export class Server {
  /** Each restart waits for the one before, so two servers never run at once. */
  client: Promise<LanguageClient | undefined> = Promise.resolve(undefined);

  constructor(private readonly log: LogOutputChannel) {}

  restart(): Promise<LanguageClient | undefined> {
    this.client = this.stop()
      .then(() => this.start())
      .catch((error) => void this.log.error(error));
    return this.client;
  }

  async stop(): Promise<void> {
    const client = await this.client;
    await client?.dispose().catch((error) => this.log.warn(String(error)));
  }

  private async start(): Promise<LanguageClient | undefined> {
    const setting = workspace.getConfiguration("prefixlint").get("path", "").trim();
    const root = workspace.workspaceFolders?.[0]?.uri;
    const environments = (await pythonExtension(this.log))?.environments;
    const selected = await environments?.resolveEnvironment(
      environments.getActiveEnvironmentPath(root),
    );
    const places = { setting, python: selected?.executable.uri?.fsPath, folder: root?.fsPath };
    const program = await firstThatRuns(candidates(places), (line) => this.log.info(line));
    if (!program) {
      void this.explain(setting ? WRONG_SETTING : NOT_INSTALLED);
      return undefined;
    }
    const client = new LanguageClient(
      "prefixlint",
      { command: program.command, args: [...program.args, "server"] },
      {
        // The server knows which files it reads, and templates have many languages.
        documentSelector: [{ scheme: "file" }],
        outputChannel: this.log,
        initializationOptions: { mapCommand: SHOW_MAP },
        middleware: {
          provideCodeLenses: (document, token, next) =>
            workspace.getConfiguration("prefixlint").get("codeLens") ? next(document, token) : [],
        },
      },
    );
    await client.start();
    return client;
  }

  private async explain(message: string): Promise<void> {
    const choices = {
      "Try Again": () => this.restart(),
      "Open Settings": () =>
        commands.executeCommand("workbench.action.openSettings", "prefixlint.path"),
      "Show Log": () => this.log.show(),
    };
    const names = Object.keys(choices) as (keyof typeof choices)[];
    const chosen = await window.showWarningMessage(message, ...names);
    if (chosen) {
      await choices[chosen]();
    }
  }
}

/** It is optional, and PATH still serves when it fails to start. */
export async function pythonExtension(log: LogOutputChannel): Promise<PythonExtension | undefined> {
  if (!extensions.getExtension(PVSC_EXTENSION_ID)) {
    return undefined;
  }
  return PythonExtension.api().catch((error) => void log.warn(String(error)));
}
