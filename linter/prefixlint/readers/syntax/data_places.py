"""Places in parsed data, which can give the places of what they hold."""

from __future__ import annotations

from pathlib import Path

from prefixlint.model.source import Place, Quoted, Source, Span, Spelled


class DataPlace(Place):
    __slots__ = ()

    def child(self, step: str | int) -> DataPlace:
        raise NotImplementedError

    def key(self) -> Place:
        """The key that this value stands under."""
        return self

    def of_text(self, text: str) -> Place:
        """The place of the string that stands here, with finer places for its slices."""
        return Quoted(self, text)


class Coarse(DataPlace):
    """Stands for all that was rebuilt from the data at one place."""

    __slots__ = ("_whole",)

    def __init__(self, whole: Place) -> None:
        self.source = whole.source
        self._whole = whole

    def span(self) -> Span:
        return self._whole.span()

    def child(self, step: str | int) -> DataPlace:
        return self


class Nowhere(Coarse):
    """For the data of a file in which no place is ever shown."""

    __slots__ = ()

    def __init__(self, path: Path) -> None:
        super().__init__(Span(Source(path, ""), 0, 0))

    def of_text(self, text: str) -> Place:
        return self


class Embedded(DataPlace):
    """A place in a document that is itself held in a string."""

    __slots__ = ("inner", "string")

    def __init__(self, string: Place, inner: Place) -> None:
        self.source = string.source
        self.string = string
        self.inner = inner

    def span(self) -> Span:
        inner = self.inner.span()
        return self.string.within(inner.start, inner.end).span()

    def child(self, step: str | int) -> DataPlace:
        assert isinstance(self.inner, DataPlace)
        return Embedded(self.string, self.inner.child(step))

    def key(self) -> Place:
        assert isinstance(self.inner, DataPlace)
        return Embedded(self.string, self.inner.key())

    def of_text(self, text: str) -> Place:
        return _QuotedTwice(self, text)


class _QuotedTwice(Quoted):
    __slots__ = ()
    whole: Embedded

    def within(self, start: int, end: int) -> Place:
        return _QuotedTwice(self.whole, self.text, self.start + start, self.start + end)

    def span(self) -> Span:
        once = Quoted(self.whole.inner, self.text, self.start, self.end)
        span = Embedded(self.whole.string, once).span()
        return Spelled(span, self.text, slice(self.start, self.end))
