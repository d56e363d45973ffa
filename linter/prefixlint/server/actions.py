"""The quick fixes of a diagnostic, as edits that the editor applies."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from prefixlint.fixes.catalog import fix_for
from prefixlint.fixes.fix import Edit, Fix
from prefixlint.fixes.scope import Scope
from prefixlint.model.finding import Finding
from prefixlint.model.source import Source, UnreadableError
from prefixlint.project.report import Report
from prefixlint.project.workspace import Workspace
from prefixlint.readers.syntax.decoding import decode
from prefixlint.reports.display import Mask, printable
from prefixlint.server.documents import Documents
from prefixlint.server.ignoring import ignoring


class Actions(NamedTuple):
    """Those of one open file."""

    path: Path
    report: Report
    workspace: Workspace
    documents: Documents
    abilities: types.WorkspaceEditClientCapabilities

    def of(self, finding: Finding, diagnostic: types.Diagnostic) -> Iterator[types.CodeAction]:
        mask = Mask(self.report.private)
        for fix in self._offers(finding):
            if edit := self._workspace_edit(fix.edits):
                yield types.CodeAction(
                    title=printable(mask(fix.title)),
                    kind=types.CodeActionKind.QuickFix,
                    diagnostics=[diagnostic],
                    is_preferred=fix.safe,
                    edit=edit,
                )

    def _offers(self, finding: Finding) -> Iterator[Fix]:
        if fix := fix_for(finding, Scope(self.report, self.workspace, quick=True), unsafe=True):
            yield fix if fix.safe else fix._replace(title=f"{fix.title} (unsafe)")
        config = self.workspace.project_of(self.path).config
        if suppression := ignoring(finding, self.path, config, self.documents):
            yield suppression

    def _workspace_edit(self, edits: Iterable[Edit]) -> types.WorkspaceEdit | None:
        documents = self.documents
        by_file: defaultdict[Path, list[types.TextEdit]] = defaultdict(list)
        for span, text in edits:
            if not self._is_editable(span.source):
                return None
            document = documents.open.get(span.source.path)
            line_end = "\r\n" if document and "\r\n" in document.text else "\n"
            edit = types.TextEdit(documents.range(span), text.replace("\n", line_end))
            by_file[span.source.path].append(edit)
        missing = [path for path in by_file if path not in documents.open and not path.exists()]
        if missing and "create" not in (self.abilities.resource_operations or ()):
            return None
        if not missing and not self.abilities.document_changes:
            return types.WorkspaceEdit(changes={documents.uri(p): by_file[p] for p in by_file})
        created = [types.CreateFile(documents.uri(path)) for path in missing]
        changed = [types.TextDocumentEdit(self._versioned(p), by_file[p]) for p in by_file]
        return types.WorkspaceEdit(document_changes=[*created, *changed])

    def _versioned(self, path: Path) -> types.OptionalVersionedTextDocumentIdentifier:
        """With the version, an editor refuses the edit once the buffer has moved on."""
        document = self.documents.open.get(path)
        return types.OptionalVersionedTextDocumentIdentifier(
            uri=self.documents.uri(path), version=document.version if document else None
        )

    def _is_editable(self, source: Source) -> bool:
        """Offsets fit neither a notebook's JSON nor a file that has changed since it was read."""
        if source.cell_lines:
            return False
        if source.path in self.documents.open:
            return True
        try:
            return decode(source.path, source.path.read_bytes()).text == source.text
        except (OSError, UnreadableError):
            return not source.text and not source.path.exists()
