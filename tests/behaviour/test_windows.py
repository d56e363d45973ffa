"""Histories that are trimmed on every turn."""

import pytest


def test_a_history_in_a_closure(example):
    example(
        """
        def make_chat():
            turns = []

            def say(text):
                turns.append({"role": "user", "content": text})
                recent = turns[-12:]  # warning[history-rewritten]
                reply = client.responses.create(model="gpt-5.4", instructions=RULES, input=recent)
                turns.append({"role": "assistant", "content": reply.output_text})

            return say
        """,
        clean=[{"turns[-12:]": "turns[:]"}],
    )


def test_a_window_kept_by_assignment(example):
    example(
        """
        class Chat:
            LIMIT = 20

            def __init__(self):
                self.history = []

            def _trim(self):
                if len(self.history) > self.LIMIT:
                    self.history = self.history[-self.LIMIT :]  # warning[history-rewritten]

            def say(self, text):
                self.history.append({"role": "user", "content": text})
                self._trim()
                reply = client.responses.create(
                    model="gpt-5.4", instructions=RULES, input=self.history
                )
                self.history.append({"role": "assistant", "content": reply.output_text})
        """,
        clean=[
            {"> self.LIMIT": "> 2 * self.LIMIT"},
            {"[-self.LIMIT :]": "[-self.LIMIT // 2 :]"},
            {"[-self.LIMIT :]": "[len(self.history) // 2 :]"},
        ],
    )


def test_a_window_kept_by_pop(example):
    example(
        """
        def main():
            messages = [{"role": "system", "content": RULES}]
            while line := input():
                messages.append({"role": "user", "content": line})
                while len(messages) > 30:
                    messages.pop(1)  # warning[history-rewritten]
                reply = client.chat.completions.create(model="gpt-5.4", messages=messages)
                messages.append({"role": "assistant", "content": reply.choices[0].message.content})
        """,
        clean=[{"messages.pop(1)": "del messages[1:21]"}],
    )


def test_a_window_kept_by_del(example):
    example(
        """
        from collections import defaultdict
        THREADS = defaultdict(list)

        def say(chat_id, text):
            thread = THREADS[chat_id]
            thread.append({"role": "user", "content": text})
            del thread[:-16]  # warning[history-rewritten]
            reply = client.responses.create(model="gpt-5.4", instructions=RULES, input=thread)
            thread.append({"role": "assistant", "content": reply.output_text})
        """,
        clean=[{"del thread[:-16]": "if len(thread) > 48:\n        del thread[:-16]"}],
    )


def test_a_deque_with_a_limit(example):
    example(
        """
        from collections import deque

        @dataclass
        class Chat:
            turns: deque = field(
                default_factory=lambda: deque(maxlen=10)  # warning[history-rewritten]
            )

            def say(self, text):
                self.turns.append({"role": "user", "content": text})
                reply = client.responses.create(
                    model="gpt-5.4", instructions=RULES, input=list(self.turns)
                )
                self.turns.append({"role": "assistant", "content": reply.output_text})
        """,
        clean=[{"maxlen=10": ""}],
    )


def test_deques_in_a_dict_of_sessions(example):
    example(
        """
        from collections import defaultdict, deque
        THREADS = defaultdict(lambda: deque(maxlen=24))  # warning[history-rewritten]

        def say(chat_id, text):
            THREADS[chat_id].append({"role": "user", "content": text})
            messages = [{"role": "system", "content": RULES}] + list(THREADS[chat_id])
            reply = client.chat.completions.create(model="gpt-5.4", messages=messages)
            THREADS[chat_id].append(
                {"role": "assistant", "content": reply.choices[0].message.content}
            )
        """,
        clean=[{"maxlen=24": ""}],
    )


def test_a_window_kept_to_a_token_budget(example):
    example(
        """
        def size(turns):
            return sum(len(turn["content"]) for turn in turns) // 4

        class Chat:
            def __init__(self):
                self.turns = []

            def say(self, text):
                self.turns.append({"role": "user", "content": text})
                while size(self.turns) > 8000:
                    self.turns.pop(0)  # warning[history-rewritten]
                reply = client.responses.create(
                    model="gpt-5.4", instructions=RULES, input=self.turns
                )
                self.turns.append({"role": "assistant", "content": reply.output_text})
        """,
        clean=[
            {
                "while size(self.turns) > 8000:\n": "if size(self.turns) > 8000:\n",
                "self.turns.pop(0)": (
                    "while size(self.turns) > 3000:\n                self.turns.pop(0)"
                ),
            }
        ],
    )


def test_a_window_in_a_memory_class(example):
    example(
        """
        class Memory:
            def __init__(self, keep=14):
                self.keep = keep
                self._items = []

            def add(self, role, content):
                self._items.append({"role": role, "content": content})

            def recent(self):
                return self._items[-self.keep :]  # warning[history-rewritten]

        class Bot:
            def __init__(self):
                self.memory = Memory()

            def say(self, text):
                self.memory.add("user", text)
                messages = [{"role": "system", "content": RULES}, *self.memory.recent()]
                reply = client.chat.completions.create(model="gpt-5.4", messages=messages)
                self.memory.add("assistant", reply.choices[0].message.content)
        """,
        clean=[{"[-self.keep :]": ""}],
    )


def test_a_window_that_is_only_shown(example):
    example(
        """
        def say(history, text):
            history.append({"role": "user", "content": text})
            for turn in history[-10:]:
                print(turn["content"])
            return client.responses.create(model="gpt-5.4", instructions=RULES, input=history)
        """,
    )


def test_a_history_in_the_state_of_a_streamlit_page(example):
    example(
        """
        import streamlit as st

        if "messages" not in st.session_state:
            st.session_state.messages = []
        if text := st.chat_input():
            st.session_state.messages.append({"role": "user", "content": text})
            recent = st.session_state.messages[-10:]  # warning[history-rewritten]
            client.responses.create(model="gpt-5.4", instructions=RULES, input=recent)
        """,
        clean=[{"[-10:]": ""}],
    )


def test_a_window_after_the_system_message(example):
    example(
        """
        class Chat:
            def __init__(self):
                self.messages = [{"role": "system", "content": RULES}]

            def say(self, text):
                self.messages.append({"role": "user", "content": text})
                if len(self.messages) > 21:
                    self.messages = [
                        self.messages[0]
                    ] + self.messages[-20:]  # warning[history-rewritten]
                reply = client.chat.completions.create(model="gpt-5.4", messages=self.messages)
                self.messages.append(
                    {"role": "assistant", "content": reply.choices[0].message.content}
                )
        """,
        clean=[{"> 21": "> 60"}],
    )


def test_a_window_of_pairs(example):
    example(
        """
        def respond(message, history):
            messages = [{"role": "system", "content": RULES}]
            for asked, answered in history[-8:]:  # warning[history-rewritten]
                messages.append({"role": "user", "content": asked})
                messages.append({"role": "assistant", "content": answered})
            messages.append({"role": "user", "content": message})
            return client.chat.completions.create(model="gpt-5.4", messages=messages)
        """,
        clean=[{"[-8:]": ""}],
    )


def test_a_window_that_is_loaded_from_a_store(example):
    example(
        """
        def say(store, chat_id, text):
            past = store.load_history(chat_id)[-20:]  # warning[history-rewritten]
            turns = [*past, {"role": "user", "content": text}]
            return client.responses.create(model="gpt-5.4", instructions=RULES, input=turns)
        """,
        clean=[{"[-20:]": ""}],
    )


def test_a_window_kept_by_slice_assignment(example):
    example(
        """
        HISTORY = []

        def say(text):
            HISTORY.append({"role": "user", "content": text})
            HISTORY[:] = HISTORY[-12:]  # warning[history-rewritten]
            reply = client.responses.create(model="gpt-5.4", instructions=RULES, input=HISTORY)
            HISTORY.append({"role": "assistant", "content": reply.output_text})
        """,
    )


def test_a_window_that_is_trimmed_after_the_reply(example):
    example(
        """
        @dataclass
        class Chat:
            limit: int = 16
            turns: list = field(default_factory=list)

            def say(self, text):
                self.turns.append({"role": "user", "content": text})
                reply = client.responses.create(
                    model="gpt-5.4", instructions=RULES, input=self.turns
                )
                self.turns.append({"role": "assistant", "content": reply.output_text})
                if len(self.turns) > self.limit:
                    del self.turns[:2]  # warning[history-rewritten]
        """,
        clean=[{"[:2]": "[: self.limit // 2]"}],
    )


_TRIMMED = """
    class Chat:
        def __init__(self, settings):
            self.most, self.turns = settings.most, [{{"role": "system", "content": "Be brief."}}]

        def say(self, text):
            self.turns.append({{"role": "user", "content": text}})
            {test}:
                {cut}
            return client.chat.completions.create(model="gpt-5.4", messages=self.turns)
"""


@pytest.mark.parametrize(
    ("limit", "kept", "slides"),
    [
        ("self.most + 1", "-self.most", True),
        ("self.most * 2", "-self.most * 2", True),
        ("2 * self.most + 1", "-(self.most * 2)", True),
        ("self.most", "-(self.most - 1)", True),
        ("self.most * 2", "-self.most", False),
        ("self.most + 20", "-self.most", False),
        ("self.most", "-(self.most // 2)", False),
    ],
)
def test_a_limit_and_a_window_from_one_setting(example, limit, kept, slides):
    cut = f"self.turns = self.turns[:1] + self.turns[{kept} :]"
    cut += "  # warning[history-rewritten]" * slides
    example(_TRIMMED.format(test=f"if len(self.turns) > {limit}", cut=cut))


def test_turns_dropped_while_a_count_of_tokens_is_over(example):
    cut = "del self.turns[1]  # warning[history-rewritten]"
    example(_TRIMMED.format(test="while count_tokens(self.turns) > self.most", cut=cut))
