// The manifest keeps all of this from loading in a workspace that is not trusted.

import { commands, type ExtensionContext, Uri, window, workspace } from "vscode";
import { MapPanel } from "./map";
import { pythonExtension, Server, SHOW_MAP } from "./server";

let running: Server | undefined;

export async function activate({ subscriptions }: ExtensionContext): Promise<void> {
  const log = window.createOutputChannel("prefixlint", { log: true });
  const server = new Server(log);
  const panel = new MapPanel();
  running = server;

  /** A lens gives its file, and the palette gives none. */
  async function showMap(given?: string): Promise<void> {
    const file = given ? Uri.parse(given) : window.activeTextEditor?.document.uri;
    if (!file) {
      window.showInformationMessage("Open a Python, JSON or template file to see its map.");
      return;
    }
    const client = (await server.client) ?? (await server.restart());
    if (client) {
      await panel.show(client, file);
    }
  }

  async function refreshMap(): Promise<void> {
    const client = await server.client;
    if (client) {
      await panel.refresh(client);
    }
  }

  subscriptions.push(
    log,
    panel,
    commands.registerCommand(SHOW_MAP, showMap),
    commands.registerCommand("prefixlint.restart", async () => void (await server.restart())),
    workspace.onDidSaveTextDocument(refreshMap),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("prefixlint")) {
        server.restart();
      }
    }),
  );
  server.restart();
  const python = await pythonExtension(log);
  if (python) {
    subscriptions.push(
      python.environments.onDidChangeActiveEnvironmentPath(() => server.restart()),
    );
  }
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
