import asyncio
import os
import sys

import pytest_asyncio
from lsprotocol import types
from pygls.uris import to_fs_path
from pytest_lsp import client_capabilities, make_test_lsp_client

SERVER = (sys.executable, "-c", "from prefixlint.cli.main import main; main()", "server")
_TOP = types.Range(types.Position(0, 0), types.Position(0, 0))


class Editor:
    """A real client of a real server, with the files of one project."""

    def __init__(self, client, root):
        self.client = client
        self.root = root
        self.texts = {}
        self.version = 0

    def uri(self, name):
        return (self.root / name).as_uri()

    def open(self, name, text=None):
        self.texts[name] = (self.root / name).read_bytes().decode() if text is None else text
        item = types.TextDocumentItem(self.uri(name), "", self.version, self.texts[name])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def type(self, name, text):
        self.texts[name] = text
        self.version += 1
        document = types.VersionedTextDocumentIdentifier(uri=self.uri(name), version=self.version)
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def save(self, name):
        (self.root / name).write_bytes(self.texts[name].encode())
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(self._document(name)))

    def close(self, name):
        del self.texts[name]
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self._document(name)))

    def notice(self, name):
        event = types.FileEvent(self.uri(name), types.FileChangeType.Changed)
        self.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))

    async def diagnostics(self, name):
        # The server answers a request for actions once no check is due, so nothing need be timed.
        await self._ask_for_actions("nothing", _TOP)
        return list(self.client.diagnostics[self.uri(name)])

    async def brief(self, name):
        return [f"{d.range.start.line + 1} {d.code}" for d in await self.diagnostics(name)]

    async def actions(self, name):
        [diagnostic] = await self.diagnostics(name)
        return list(await self._ask_for_actions(name, diagnostic.range))

    async def lenses(self, name):
        params = types.CodeLensParams(self._document(name))
        return await self.client.text_document_code_lens_async(params)

    async def hover(self, name, line, character):
        params = types.HoverParams(self._document(name), types.Position(line - 1, character))
        return await self.client.text_document_hover_async(params)

    async def map(self, name):
        return await self.client.protocol.send_request_async(
            "prefixlint/map", {"uri": self.uri(name)}
        )

    def apply(self, action):
        """Edits the buffers, opening files as needed. Columns count UTF-16 units."""
        for change in action.edit.document_changes:
            if isinstance(change, types.CreateFile):
                (self.root / to_fs_path(change.uri)).touch()
                continue
            name = (
                (self.root / to_fs_path(change.text_document.uri)).relative_to(self.root).as_posix()
            )
            if name not in self.texts:
                self.open(name)
            text = self.texts[name]
            for edit in sorted(change.edits, key=lambda edit: edit.range.start, reverse=True):
                start, end = (_offset(text, at) for at in (edit.range.start, edit.range.end))
                text = text[:start] + edit.new_text + text[end:]
            self.type(name, text)

    def _document(self, name):
        return types.TextDocumentIdentifier(self.uri(name))

    async def _ask_for_actions(self, name, where):
        params = types.CodeActionParams(self._document(name), where, types.CodeActionContext([]))
        return await asyncio.wait_for(self.client.text_document_code_action_async(params), 120)


def _offset(text, position):
    lines = text.split("\n")
    ahead = lines[position.line].encode("utf-16-le")[: 2 * position.character].decode("utf-16-le")
    return sum(len(line) + 1 for line in lines[: position.line]) + len(ahead)


async def _start(capabilities, tmp_path_factory, options=None):
    client = make_test_lsp_client()
    client.registrations = []

    @client.feature(types.CLIENT_REGISTER_CAPABILITY)
    def register(params):
        client.registrations += params.registrations

    client.refreshes = 0

    @client.feature(types.WORKSPACE_CODE_LENS_REFRESH)
    def refresh(_):
        client.refreshes += 1

    variables = {"XDG_CACHE_HOME": str(tmp_path_factory.mktemp("cache")), "PREFIXLINT_DEBUG": "1"}
    await client.start_io(*SERVER, env=os.environ | variables)
    await client.initialize_session(
        types.InitializeParams(capabilities, initialization_options=options)
    )
    return client


async def _stop(client):
    await client.shutdown_session()
    await client.stop()
    assert client._server.returncode == 0


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def shared_client(tmp_path_factory):
    """One server for all tests, since it takes a second to start."""
    client = await _start(
        client_capabilities("visual-studio-code"), tmp_path_factory, {"mapCommand": "show"}
    )
    yield client
    await _stop(client)


@pytest_asyncio.fixture(loop_scope="session")
async def editor(shared_client, project):
    editor = Editor(shared_client, project.root)
    yield editor
    for name in list(editor.texts):
        editor.close(name)
    shown, shared_client.messages = shared_client.messages, []
    assert shown == []


@pytest_asyncio.fixture(loop_scope="session")
async def plain_editor(project, tmp_path_factory):
    """One that counts UTF-8 bytes, and can do nothing that is optional."""
    general = types.GeneralClientCapabilities(position_encodings=["utf-8"])
    client = await _start(types.ClientCapabilities(general=general), tmp_path_factory)
    yield Editor(client, project.root)
    await _stop(client)
