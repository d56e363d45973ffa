import json

import pytest

from faults import RETENTION_JSON

BODY = RETENTION_JSON.strip()
BATCH_LINE = f'{{"custom_id": "1", "method": "POST", "url": "/v1/responses", "body": {BODY}}}\n'


def places(project):
    return [(f["line"], f["column"], f["end_column"]) for f in project.findings()]


@pytest.mark.parametrize(
    ("name", "text", "starts"),
    [
        ("a.json", BODY, [(1, 42)]),
        ("a.json", json.dumps(json.loads(BODY), indent="\t"), [(4, 2)]),
        ("a.json", f"[\n {BODY},\n 7, {BODY}\n]", [(2, 43), (3, 46)]),
        ("a.jsonl", f"{BODY}\n\n{BODY}", [(1, 42), (3, 42)]),
        ("a.ndjson", f"{BODY}\r\n{BODY}\r\n", [(1, 42), (2, 42)]),
        ("a.json", f"{BODY}\n{BODY}\n", [(1, 42), (2, 42)]),
        ("a.jsonl", BATCH_LINE * 2, [(1, 111), (2, 111)]),
        ("a.json", f'{{"body": {BODY}}}', [(1, 51)]),
        ("a.json", f'{{"request": {{"body": {BODY}}}}}', [(1, 63)]),
        ("a.json", f'{{"requests": [{{"params": {BODY}}}]}}', [(1, 67)]),
        ("a.json", BODY.replace("Hey", "🙂é\u2028"), [(1, 42)]),
        ("a.json", BODY.replace("Hey", r"\"}\\"), [(1, 44)]),
        ("a.json", BODY.replace("}", ', "prompt_cache_retention": "24h"}'), [(1, 75)]),
        ("A.JSON", BODY, [(1, 42)]),
    ],
)
def test_each_shape_has_exact_places(project, name, text, starts):
    project.write({name: text.encode()})
    assert places(project) == [(line, column, column + 24) for line, column in starts]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_encodings(project, encoding):
    assert places(project.write({"a.json": BODY.encode(encoding)})) == [(1, 42, 66)]


def test_the_lines_around_a_broken_one_are_checked(project):
    project.write({"a.jsonl": f"{BODY}\n{BODY[:30]}\n{BODY}\n"})
    assert project.brief() == [
        "a.jsonl:1 warning[deprecated-retention]",
        "a.jsonl:2 error[unreadable-file]",
        "a.jsonl:3 warning[deprecated-retention]",
    ]


@pytest.mark.parametrize(
    "data",
    [
        {"object": "response", **json.loads(BODY)},
        {"model": "text-embedding-3-small", "input": "Hello"},
        {"model": "Roadster", "input": "petrol"},
        {"model": "gpt-5.4", "messages": {"en": "Saved"}},
        [None, 1, "model", "input"],
    ],
)
def test_json_that_is_no_request_is_passed_over(project, data):
    project.write({"a.json": data})
    assert project.run("check").stdout == "No findings. Checked 0 requests in 2 files.\n"
