"""The conversation with the editor: when to check, and what to send back."""

from __future__ import annotations

import asyncio
import logging
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from prefixlint.model.finding import Finding
from prefixlint.project.workspace import Rulebook
from prefixlint.readers.screening import KINDS, kind_of
from prefixlint.reports.display import printable
from prefixlint.server.checker import Checker, Outcome, describe
from prefixlint.server.diagnostics import diagnostics_of, not_checked
from prefixlint.server.documents import Document, Documents, path_of
from prefixlint.server.pages import Pages

if TYPE_CHECKING:
    from prefixlint.server.shares import Share

T = TypeVar("T")

MAP_REQUEST = "prefixlint/map"
TYPING_PAUSE = 0.15  # Seconds.
_WATCHED = (f"**/*.{{{','.join(suffix[1:] for suffix in KINDS)}}}", "**/.gitignore", "**/.ignore")


class _Result(NamedTuple):
    documents: Documents
    outcomes: dict[Path, Outcome]
    found: dict[Path, list[tuple[Finding, types.Diagnostic]]]
    shares: dict[Path, list[Share]]  # Filled as the editor asks.


class Server(LanguageServer):
    def __init__(self, rulebook: Rulebook) -> None:
        # Whole texts, because pygls misplaces partial edits after a form feed or U+2028.
        super().__init__("prefixlint", version("prefixlint"), types.TextDocumentSyncKind.Full)
        self._checker = Checker(rulebook)
        self._pages = Pages(rulebook)
        # A long check must not keep the editor's messages from being read.
        self._worker = ThreadPoolExecutor(1)
        self._touched: set[Path] = set()
        self._due: float | None = None
        self._checking: asyncio.Task[None] | None = None
        self._result: _Result | None = None
        self.map_command = ""  # The editor's own, which a click on a lens runs.

    def schedule(self, *touched_uris: str, delay: float = 0) -> None:
        self._touched.update(filter(None, map(path_of, touched_uris)))
        self._due = asyncio.get_running_loop().time() + delay
        if self._checking is None or self._checking.done():
            self._checking = asyncio.create_task(self._check_while_due())

    async def actions(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        path, result = path_of(params.text_document.uri), await self._settled()
        wants_fixes = not params.context.only or "quickfix" in params.context.only
        if not wants_fixes or not result or path not in result.found:
            return []
        first, last = params.range.start.line, params.range.end.line
        # By line, as editors that ask with the cursor alone expect.
        asked = [
            (finding, diagnostic)
            for finding, diagnostic in result.found[path]
            if diagnostic.range.start.line <= last and first <= diagnostic.range.end.line
        ]
        if not asked:
            return []
        return await self._work(lambda: self._actions(path, result, asked))

    async def shares(self, uri: str) -> list[Share]:
        path = _checked_path(uri)
        result = await self._settled() if path else None
        if not result or path not in result.found:
            return []
        if path not in result.shares:
            result.shares[path] = await self._work(lambda: self._shares(path, result))
        return result.shares[path]

    async def map_page(self, uri: str) -> dict[str, str]:
        path, result = path_of(uri), await self._settled()
        if not result or path not in result.outcomes:
            return {"problem": "only Python, JSON and template files have a map"}
        if isinstance(cause := result.outcomes[path], str):
            return {"problem": printable(cause)}
        return {"html": await self._work(lambda: self._page(path))}

    def report_server_error(self, error: Exception, source: object) -> None:
        message = f"prefixlint: {describe(error)}"
        self.window_show_message(types.ShowMessageParams(types.MessageType.Error, message))

    def shutdown(self) -> None:
        self._worker.shutdown(wait=False, cancel_futures=True)
        super().shutdown()  # type: ignore[no-untyped-call]

    async def _settled(self) -> _Result | None:
        while self._checking and not self._checking.done():
            await asyncio.wait([self._checking])
        return self._result

    async def _work(self, job: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self._worker.submit(job))

    async def _check_while_due(self) -> None:
        while self._due is not None:
            if (wait := self._due - asyncio.get_running_loop().time()) > 0:
                await asyncio.sleep(wait)
                continue
            self._due, self._result = None, None
            touched, self._touched = self._touched, set()
            try:
                work = self._worker.submit(self._check, self._documents(), touched)
                self._result = await asyncio.wrap_future(work)
                self._publish(self._result)
            except Exception as error:
                self.report_server_error(error, None)

    def _documents(self) -> Documents:
        open_files = {
            path: Document(document.uri, document.version, document.source)
            for document in self.workspace.text_documents.values()
            if (path := _checked_path(document.uri))
        }
        return Documents(open_files, self.workspace.position_codec)

    def _publish(self, result: _Result) -> None:
        current = self._documents().open
        for path, document in result.documents.open.items():
            if current.get(path) != document:
                continue  # It was closed meanwhile, or its next check is already due.
            outcome = result.outcomes[path]
            if isinstance(outcome, str):
                diagnostics = [not_checked(outcome)]
            else:
                diagnostics = [diagnostic for _, diagnostic in result.found[path]]
            self.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(document.uri, diagnostics, document.version)
            )
        # An edit to one file can change the shares in another.
        workspace = self.client_capabilities.workspace
        if current and workspace and workspace.code_lens and workspace.code_lens.refresh_support:
            self.workspace_code_lens_refresh(None)

    # The rest run on the worker's thread.

    def _check(self, documents: Documents, touched: set[Path]) -> _Result:
        buffers = {path: document.text for path, document in documents.open.items()}
        outcomes = self._checker.check(buffers, touched)
        found = {
            path: list(diagnostics_of(path, outcome, documents, self._pages))
            for path, outcome in outcomes.items()
            if not isinstance(outcome, str)
        }
        return _Result(documents, outcomes, found, {})

    def _shares(self, path: Path, result: _Result) -> list[Share]:
        from prefixlint.server.shares import shares_of

        return shares_of(path, self._checker.report_on(path), result.documents)

    def _page(self, path: Path) -> str:
        from prefixlint.server.shares import page_of

        return page_of(self._checker.report_on(path))

    def _actions(
        self, path: Path, result: _Result, asked: list[tuple[Finding, types.Diagnostic]]
    ) -> list[types.CodeAction]:
        from prefixlint.server.actions import Actions  # Late, for a quicker start.

        report, workspace = result.outcomes[path], self.client_capabilities.workspace
        assert not isinstance(report, str)
        abilities = workspace.workspace_edit if workspace else None
        actions = Actions(
            path,
            report,
            self._checker.workspace,
            result.documents,
            abilities or types.WorkspaceEditClientCapabilities(),
        )
        return [action for pair in asked for action in actions.of(*pair)]


def _checked_path(uri: str) -> Path | None:
    path = path_of(uri)
    return path if path and kind_of(path) else None


def serve(rulebook: Rulebook) -> None:
    # pygls logs whole messages with its errors, and they hold the user's text.
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    server = Server(rulebook)
    _add_features(server)
    _add_shares(server)
    # pygls closes the stream that it is given, and the command line flushes its own afterwards.
    with os.fdopen(sys.stdout.fileno(), "wb", closefd=False) as output:
        server.start_io(stdout=output)


def _add_features(server: Server) -> None:
    @server.feature(types.INITIALIZED)
    def watch_files(_: types.InitializedParams) -> None:
        workspace = server.client_capabilities.workspace
        watching = workspace.did_change_watched_files if workspace else None
        if watching and watching.dynamic_registration:
            method = types.WORKSPACE_DID_CHANGE_WATCHED_FILES
            options = types.DidChangeWatchedFilesRegistrationOptions(
                [types.FileSystemWatcher(pattern) for pattern in _WATCHED]
            )
            registration = types.Registration("prefixlint-files", method, options)
            server.client_register_capability(types.RegistrationParams([registration]))

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        server.schedule(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        if _checked_path(params.text_document.uri):
            server.schedule(delay=TYPING_PAUSE)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE, types.SaveOptions(include_text=False))
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        server.schedule(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        uri = params.text_document.uri
        server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))
        server.schedule(uri)

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def changed_on_disk(params: types.DidChangeWatchedFilesParams) -> None:
        server.schedule(*(change.uri for change in params.changes), delay=TYPING_PAUSE)

    @server.feature(
        types.TEXT_DOCUMENT_CODE_ACTION,
        types.CodeActionOptions(code_action_kinds=[types.CodeActionKind.QuickFix]),
    )
    async def code_actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        try:
            return await server.actions(params)
        except Exception as error:
            server.report_server_error(error, None)
            return []


def _add_shares(server: Server) -> None:
    @server.feature(types.INITIALIZE)
    def take_options(params: types.InitializeParams) -> None:
        match params.initialization_options:
            case {"mapCommand": str(command)}:
                server.map_command = command

    @server.feature(types.TEXT_DOCUMENT_CODE_LENS)
    async def lenses(params: types.CodeLensParams) -> list[types.CodeLens]:
        uri = params.text_document.uri
        return [
            types.CodeLens(
                share.range, types.Command(share.title, server.map_command, arguments=[uri])
            )
            for share in await server.shares(uri)
        ]

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def hover(params: types.HoverParams) -> types.Hover | None:
        shares = await server.shares(params.text_document.uri)
        # Calls can be nested, and the innermost starts last.
        for share in reversed(shares):
            if share.range.start <= params.position <= share.range.end:
                text = types.MarkupContent(types.MarkupKind.PlainText, share.details)
                return types.Hover(text, share.range)
        return None

    @server.feature(MAP_REQUEST)
    async def map_page(params: Any) -> dict[str, str]:
        return await server.map_page(params.uri)
