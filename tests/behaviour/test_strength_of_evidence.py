"""What is a warning where the code shows it, and a note or nothing where it only suggests it."""

import pytest

_ADAPTER = """
    class Claude:
        def send(self, messages, tools):
            return claude.messages.create(
                model=self.model, tools=tools, messages=messages  # warning[missing-breakpoint]
            )

    def chat(backend, history):
        history.append({"role": "user", "content": input()})
        reply = backend.complete([{"role": "system", "content": RULES}, *history])
        history.append({"role": "assistant", "content": reply})
"""


def test_an_adapter_needs_a_marker_only_in_a_program_that_keeps_a_conversation(example):
    example(_ADAPTER, clean=[{"history.append": "print"}])


def test_turns_that_are_added_to_a_given_history(example):
    example("""
        def say(text, history, model):
            history.append({"role": "user", "content": text})
            reply = claude.messages.create(
                model=model, messages=history  # warning[missing-breakpoint]
            )
            history.append({"role": "assistant", "content": reply.content})
        """)


@pytest.mark.parametrize(("limit", "severity"), [(60, "note"), (2000, "warning")])
def test_a_conversation_of_short_replies(example, limit, severity):
    example(f"""
        def interview():
            turns = []
            while True:
                turns.append({{"role": "user", "content": input()}})
                reply = claude.messages.create(
                    model="claude-sonnet-5",
                    max_tokens={limit},
                    messages=turns,  # {severity}[missing-breakpoint]
                )
                turns.append({{"role": "assistant", "content": reply.content}})
        """)


def test_a_window_comes_before_a_marker(project):
    app = """
        import anthropic

        turns = []

        def say(text):
            turns.append({"role": "user", "content": text})
            return anthropic.Anthropic().messages.create(
                model="claude-sonnet-5", system="Be brief.", messages=turns[-20:]
            )
    """
    window, marker = sorted(project.write({"app.py": app}).findings(), key=lambda f: f["rule"])
    assert (window["severity"], marker["severity"]) == ("warning", "note")
    assert window["help"].endswith("The request also needs a marker on its newest turn")


@pytest.mark.parametrize(
    ("size", "lead", "severity"),
    [(6, '"Be brief."', "note"), (6, "RULES", "warning"), (20, '"Be brief."', "warning")],
)
def test_a_window_that_stays_under_the_minimum(example, size, lead, severity):
    example(f"""
        def say(history):
            recent = history[-{size}:]  # {severity}[history-rewritten]
            return client.responses.create(model="gpt-5.4", instructions={lead}, input=recent)
        """)


def test_a_window_whose_start_is_moved_to_a_users_turn(example):
    example(
        """
        def say(history, most=80):
            start = len(history) - most
            while history[start]["role"] != "user":
                start += 1
            recent = history[start:]  # warning[history-rewritten]
            return client.responses.create(model="gpt-5.4", instructions=RULES, input=recent)
        """,
        clean=[{"len(history) - most": "(len(history) - most) // 20 * 20"}],
    )


def test_a_history_that_is_halved_or_cut_at_intervals(example):
    example("""
        class Chat:
            def __init__(self, most):
                self.turns, self.most, self.count = [], most, 0

            def halve(self):
                kept = self.most // 2
                self.turns = self.turns[-kept:]

            def say(self, text):
                self.turns.append({"role": "user", "content": text})
                self.count += 1
                if self.count % 25 == 0:
                    self.turns = self.turns[-20:]
                return client.responses.create(model="gpt-5.4", input=self.turns)
        """)


def test_a_summary_ahead_of_the_turns_that_are_kept(example):
    example("""
        def compact(old, history):
            summary = client.responses.create(model="gpt-5.4", input=old).output_text
            head = f"Summary at {datetime.now()}: {summary}"  # note[variable-before-stable]
            turns = [{"role": "system", "content": head}, *history]
            return client.responses.create(model="gpt-5.4", input=turns)
        """)


def test_typed_input_that_is_no_turn_of_the_conversation(example):
    example("""
        def run():
            lead, turns = "Be brief.", []
            while True:
                if wants_setup():
                    lead = input("System prompt: ")  # note[variable-before-stable]
                turns.append({"role": "user", "content": input()})
                reply = client.responses.create(model="gpt-5.4", instructions=lead, input=turns)
                turns.append({"role": "assistant", "content": reply.output_text})
        """)


def test_labels_between_values_are_no_text_that_could_move(example):
    fields = "".join(
        f"Field number {n} of the report reads as: {{report[{n}]}}. " for n in range(70)
    )
    example(f"""
        def ask(question, report):
            turn = f"{{question}} {fields}"  # note[variable-before-stable]
            return client.responses.create(model="gpt-5.4", instructions=RULES, input=turn)
        """)


def test_a_stored_record_brings_its_own_id(example):
    example(
        """
        @dataclass
        class Lesson:
            id: str = field(default_factory=uuid.uuid4)

        def ask(question):
            lesson = Lesson()
            text = f"{lesson.id} {RULES}"  # warning[variable-before-stable]
            return client.responses.create(model="gpt-5.4", instructions=text, input=question)
        """,
        clean=[{"Lesson()": "Lesson(**json.loads(Path('lesson.json').read_text()))"}],
    )


def test_a_count_that_no_request_adds_to(example):
    example(
        """
        class Chat:
            def __init__(self):
                self.turns, self.count = [], 0

            def note(self):
                self.count += 1

            def say(self, text):
                self.note()
                self.turns.append({"role": "user", "content": text})
                lead = f"{RULES} Turn {self.count}."  # warning[variable-before-stable]
                return client.responses.create(model="gpt-5.4", instructions=lead, input=self.turns)
        """,
        clean=[{"self.note()": "pass"}],
    )


def test_a_marker_that_is_copied_from_the_turn_that_has_it(example):
    example("""
        def send(messages):
            turns = []
            for message in messages:
                block = {"type": "text", "text": message["content"]}
                if isinstance(message.get("cache_control"), dict):
                    block["cache_control"] = dict(message["cache_control"])
                turns.append({"role": message["role"], "content": [block]})
            return claude.messages.create(model="claude-sonnet-5", messages=turns)
        """)


def test_a_closing_call_without_tools_is_one_finding_for_all_callers(example):
    example("""
        def work(task):
            items = [{"role": "user", "content": task}]
            for _ in range(20):
                items += client.responses.create(model="gpt-5.4", tools=[BOOK], input=items).output
            return client.responses.create(model="gpt-5.4", input=items)  # warning[tools-vary]

        def from_mail(mail):
            return work(f"{RULES} A passenger writes to us about a booking: {mail}")

        def from_chat(line):
            return work(f"{RULES} A passenger types this into the chat on the site: {line}")
        """)


def test_a_host_that_caches_only_some_models(example):
    example("""
        import groq

        def say(history, model):
            recent = history[-40:]  # note[history-rewritten]
            return groq.Groq().chat.completions.create(model=model, messages=recent)
        """)


def test_snippets_that_a_search_takes_from_old_turns(example):
    example("""
        def recall_snippets(owner, query, old_messages):
            return [each["content"] for each in old_messages if query in each["content"]]

        def say(question, history, old_messages):
            found = "".join(recall_snippets("ada", question, old_messages))
            lead = f"{RULES} Earlier: {found}"  # warning[variable-before-stable]
            return client.responses.create(model="gpt-5.4", instructions=lead, input=history)
        """)


def test_turns_that_are_quoted_in_a_one_off_question(example):
    example("""
        def judge(history):
            digest = ", ".join(turn["content"] for turn in history[-12:])
            turns = tidy([{"role": "user", "content": shorten(f"Judge this: {digest}")}])
            return client.chat.completions.create(model="gpt-5.4", messages=turns)
        """)


def test_a_duration_is_no_timestamp(example):
    example("""
        def report(events):
            spent = time.time() - time.time()
            lead = f"{spent} s. Sum up what the passengers did."  # note[variable-before-stable]
            return client.responses.create(model="gpt-5.4", instructions=lead, input=events)
        """)


def test_another_host_may_offer_anthropics_api(project):
    app = """
        import os
        from anthropic import Anthropic

        def work(task, tools):
            host = Anthropic(base_url=os.environ["HOST"])
            turns = [{"role": "user", "content": task}]
            while True:
                reply = host.messages.create(model=os.environ["MODEL"], tools=tools, messages=turns)
                turns.append({"role": "assistant", "content": reply.content})
    """
    assert project.write({"app.py": app}).brief() == []
    project.write({"names.py": 'HINT = "Any Claude model will do."'})
    assert project.brief() == ["app.py:8 warning[missing-breakpoint]"]


def test_a_lookup_in_a_store_that_is_opened_once(example):
    example("""
        _store = None

        def store():
            global _store
            if _store is None:
                if not Path("index").exists():
                    return None
                _store = connect()
            return _store

        def sources(question):
            index = store()
            if index is None:
                return []
            return [row["text"] for row in index.search(question).limit(5).to_list()]

        def say(question, history):
            lead = f"Sources: {sources(question)}"  # warning[variable-before-stable]
            return client.responses.create(model="gpt-5.4", instructions=lead, input=history)
        """)


def test_a_file_of_the_folder_that_a_program_works_on(example):
    example(
        """
        def review(question, folder):
            settings = (Path(folder) / "README.md").read_text()
            lead = f"{question} {settings}"
            return client.responses.create(model="gpt-5.4", input=lead)
        """,
        {"README.md": "@LONG@"},
    )


def test_a_slice_that_leaves_out_a_head(example):
    example("""
        def say(history):
            head = [turn for turn in history if turn["role"] == "system"]
            return client.responses.create(model="gpt-5.4", input=history[len(head) :])
        """)


def test_a_window_that_is_taken_once_as_a_chat_resumes(example):
    example(
        """
        def chat(saved_messages):
            turns = saved_messages[-40:]
            while True:
                turns.append({"role": "user", "content": input()})
                reply = client.responses.create(model="gpt-5.4", instructions=RULES, input=turns)
                turns.append({"role": "assistant", "content": reply.output_text})
        """
    )


def test_a_set_that_only_updates_a_mappings_keys(example):
    example("""
        def ask(question, settings):
            shown = dict(settings)
            for key in {"token", "owner", "host"}:
                if key in shown:
                    shown[key] = "hidden"
            lead = f"{json.dumps(shown)} {RULES}"
            return client.responses.create(model="gpt-5.4", instructions=lead, input=question)
        """)


def test_a_number_of_turns_is_no_history(example):
    example("""
        def ask(question, allowed_turns: int):
            lead = f"You have {allowed_turns} turns. {RULES}"
            return client.responses.create(model="gpt-5.4", instructions=lead, input=question)
        """)


def test_a_saved_session_is_no_step_without_tools(example):
    example("""
        class Chat:
            def __init__(self):
                self.turns = []

            def say(self, text):
                self.turns.append({"role": "user", "content": text})
                client.chat.completions.create(model="gpt-5.4", tools=[BOOK], messages=self.turns)

            def save(self, path):
                session = {"model": "gpt-5.4", "messages": self.turns}
                path.write_text(json.dumps(session))
        """)


def test_a_lookup_ahead_of_a_history_that_another_object_keeps(example):
    example("""
        class Log:
            def __init__(self, most):
                self.turns = []

            def push(self, text):
                self.turns.append({"role": "user", "content": text})

        class Chat:
            def __init__(self):
                self.log = Log(40)

            def say(self, question):
                lead = f"Sources: {search(question)}"  # warning[variable-before-stable]
                self.log.push(question)
                turns = self.log.turns
                return client.responses.create(model="gpt-5.4", instructions=lead, input=turns)
        """)
