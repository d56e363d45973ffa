"""Code that resembles a fault and loses nothing."""

import pytest


def test_a_clock_at_the_end_of_a_one_off_request(example):
    example(
        r"""
        def ask(question):
            items = [
                {"role": "developer", "content": RULES},
                {"role": "developer", "content": f"Now: {datetime.now()}"},
                {"role": "user", "content": f"{question}\nAnswer in one paragraph."},
            ]
            return client.responses.create(model="gpt-5.4", input=items)
        """,
    )


def test_a_set_that_only_removes_duplicates(example):
    example(
        """
        def merged(*groups):
            seen, tools = set(), []
            for group in groups:
                for tool in group:
                    if tool["name"] not in seen:
                        seen.add(tool["name"])
                        tools.append(tool)
            return tools

        def ask(question):
            tools = merged([FARES, BOOK], [BOOK, REFUND])
            return client.responses.create(model="gpt-5.4", tools=tools, input=question)
        """,
    )


def test_results_gathered_in_any_order_and_put_back_in_a_fixed_one(example):
    example(
        r"""
        from concurrent.futures import as_completed

        def ask(pool, load, question):
            jobs = {pool.submit(load, name): name for name in ("fares", "ports")}
            found = {}
            for job in as_completed(jobs):
                found[jobs[job]] = job.result()
            text = "\n".join(found[name] for name in sorted(found)) + RULES
            return client.responses.create(model="gpt-5.4", instructions=text, input=question)
        """,
    )


def test_a_registry_filled_from_a_set_and_sorted_on_the_way_out(example):
    example(
        """
        def ask(question):
            specs = {name: {**BOOK, "name": name} for name in {"b", "a", "c"}}
            tools = [spec for _, spec in sorted(specs.items())]
            return client.responses.create(model="gpt-5.4", tools=tools, input=question)
        """,
    )


def test_per_call_text_in_instructions_that_are_rendered_last(example):
    example(
        """
        def ask(question):
            block = {"type": "input_text", "text": RULES, "prompt_cache_breakpoint": EXPLICIT}
            return client.responses.create(
                model="gpt-6.2-sol",
                instructions=f"Now: {datetime.now()}. Keep it short and friendly.",
                input=[
                    {"role": "developer", "content": [block]}, {"role": "user", "content": question}
                ],
            )
        """,
    )


def test_two_roles_that_open_alike_and_differ_at_the_end(example):
    example(
        """
        def ask(job, question):
            return client.responses.create(
                model="gpt-5.4", instructions=RULES + job, input=question
            )

        def both(question):
            return ask("You review.", question), ask("You write.", question)
        """,
    )


def test_a_timestamp_of_the_release(example):
    example(
        """
        def ask(question):
            built = datetime(2026, 3, 14, 9, 30).isoformat()
            text = f"Rules of {built}. {RULES}"
            return client.responses.create(model="gpt-5.4", instructions=text, input=question)
        """,
    )


def test_a_prompt_that_is_read_again_from_its_file(example):
    example(
        """
        def say(history):
            notes = Path("NOTES.md").read_text()
            return client.responses.create(
                model="gpt-5.4", instructions=notes + RULES, input=history
            )
        """,
    )


def test_a_loop_over_the_pairs_of_a_table_of_settings(example):
    example(
        """
        def check(config, question):
            for number, (name, tone) in enumerate(config.tones.items()):
                client.responses.create(
                    model="gpt-5.4", input=f"{RULES} {number} {name} {tone} {question}"
                )
        """,
    )


_LABELS = "Title of the document: {page.title}. Its text, as it was retrieved, follows: {page.text}"
_LISTINGS = {
    "joined": f'''listed = "; ".join(f"{_LABELS}" for page in found)''',
    "added up": f'''listed = ""\n    for page in found:\n        listed += f"{_LABELS}"''',
    "in a template": f'''listed = "{{}}".format("".join([f"{_LABELS}" for page in found]))''',
    "in Jinja": "listed = Template('{% for page in found %}"
    + _LABELS.replace("{", "{{").replace("}", "}}")
    + "{% endfor %}').render(found=found)",
}


@pytest.mark.parametrize("listing", _LISTINGS.values(), ids=_LISTINGS)
def test_the_labels_of_retrieved_documents_are_not_stable_text(project, listing):
    def findings(ending):
        code = (
            "from jinja2 import Template\n"
            "def ask(question, store, client):\n"
            "    found = store.search(question)\n"
            f"    {listing}\n"
            f"    text = listed + {ending!r}\n"
            "    client.responses.create(model='gpt-5.4', instructions=text, input=question)\n"
        )
        return [
            (each["severity"], each["rule"]) for each in project.write({"app.py": code}).findings()
        ]

    assert findings("") == []
    assert findings("Answer from these documents alone, and say which of them you used.") == [
        ("note", "variable-before-stable")
    ]


def test_a_stored_prompt_that_is_named_for_what_it_does_to_a_history(example):
    example(
        """
        def ask(texts, question):
            system = texts["summarize_history_prompt"] + RULES
            return client.responses.create(model="gpt-5.4", instructions=system, input=question)
        """
    )
