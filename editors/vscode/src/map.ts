// The panel that shows a file's map.

import { basename } from "node:path";
import { type Uri, ViewColumn, type WebviewPanel, window } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";

type Answer = { html: string } | { problem: string };

export class MapPanel {
  private shown: { panel: WebviewPanel; file: Uri } | undefined;

  async show(client: LanguageClient, file: Uri): Promise<void> {
    const answer = await mapOf(client, file);
    if ("problem" in answer) {
      // A notification would turn brackets in the user's text into a link.
      window.showWarningMessage(`prefixlint: ${answer.problem.replaceAll("](", "] (")}`);
      return;
    }
    const panel = this.shown?.panel ?? this.create();
    this.shown = { panel, file };
    panel.title = `Map of ${basename(file.fsPath)}`;
    panel.webview.html = answer.html;
    panel.reveal(undefined, true);
  }

  async refresh(client: LanguageClient): Promise<void> {
    const shown = this.shown;
    const answer = shown && (await mapOf(client, shown.file));
    if (answer && "html" in answer && shown === this.shown) {
      shown.panel.webview.html = answer.html;
    }
  }

  dispose(): void {
    this.shown?.panel.dispose();
  }

  private create(): WebviewPanel {
    const panel = window.createWebviewPanel(
      "prefixlint.map",
      "Map",
      { viewColumn: ViewColumn.Beside, preserveFocus: true },
      { enableFindWidget: true, enableScripts: false, localResourceRoots: [] },
    );
    panel.onDidDispose(() => {
      this.shown = undefined;
    });
    return panel;
  }
}

function mapOf(client: LanguageClient, file: Uri): Promise<Answer> {
  return client.sendRequest("prefixlint/map", { uri: client.code2ProtocolConverter.asUri(file) });
}
