"""A difference is described, and only times and counters are repeated."""

import pytest

from prefixlint.model.changes import describe_change


@pytest.mark.parametrize(
    ("was", "now", "said"),
    [
        ("09:14", "09:15", "a time, 09:14 then 09:15"),
        ("10:11", "11:10", "a time, 10:11 then 11:10"),
        (
            "2026-09-21T14:43:21Z",
            "2026-09-21T14:43:59Z",
            "a time, 2026-09-21T14:43:21Z then 2026-09-21T14:43:59Z",
        ),
        (
            "Monday, 4 May 2026",
            "Tuesday, 5 May 2026",
            "a time, Monday, 4 May 2026 then Tuesday, 5 May 2026",
        ),
        ("1790000000", "1790000007", "a time, 1790000000 then 1790000007"),
        ("turn 9", "turn 10", "a counter, 9 then 10"),
        ("3 of 20", "4 of 20", "a counter, 3 then 4"),
        ("1790000000", "1613572468", "an id, 10 characters"),
        ("req_8f3a2c", "req_91bb07d", "an id, 11 characters in place of 10"),
        ("1985-03-02", "1985-03-09", "an id, 10 characters"),
        ("415 555 0134", "415 555 0135", "other text, 1 character"),
        ("415 555 1134", "415 555 1135", "other text, 1 character"),
        ("(415) 555-1134", "(416) 555-1134", "other text, 1 character"),
        ("PIN 4821", "PIN 9377", "other text, 4 characters"),
        ("Ana Lima", "Rui Costa", "other text, 8 characters in place of 7"),
        ("red, blue, green", "green, red, blue", "a reordering, 16 characters"),
        ("Be brief", "Be  brief", "white space, 1 character added"),
        ("Be very brief", "Be brief", "other text, 5 characters removed"),
    ],
)
def test_kinds(was, now, said):
    assert str(describe_change(f"Note: {was}. Go on.", f"Note: {now}. Go on.")) == said
