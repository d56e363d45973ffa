"""Files are searched as they are at first, and condensed later. The answers stay the same."""

import pytest

from prefixlint.readers.files import Files
from prefixlint.readers.python.code.mentions import Mentions


@pytest.mark.parametrize("expected", [0, 1000], ids=["as they are", "condensed"])
def test_whole_words_are_found_and_follow_an_edit(tmp_path, expected):
    texts = {"a.py": "ask", "b.py": "x = task(asked)\n", "c.ipynb": r'"x = 1\nask()"'}
    first, second, third = paths = [tmp_path / name for name in texts]
    for path in paths:
        path.write_text(texts[path.name])
    files = Files(tmp_path, lambda: paths)
    mentions = Mentions(files, paths)
    assert mentions.of("x") == [second, third]
    mentions.expect(expected)
    assert mentions.of("ask") == [first, third]

    files.set_buffer(second, "self.ask()")
    mentions.reread(second)
    assert mentions.of("ask") == [first, second, third]
    assert mentions.of("x") == [third]
    assert mentions.of("self") == [second]
