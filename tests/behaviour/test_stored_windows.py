"""Windows that are cut where the history is stored, and cuts that are no windows."""

import pytest

SEND = """
def send(turns):
    return client.chat.completions.create(model="gpt-5.4", messages=turns)
"""


def with_send(code):
    return SEND.replace("\n", "\n        ") + code


def test_a_history_in_an_object_that_its_owner_cuts(example):
    example(
        with_send("""
        @dataclass
        class Log:
            history: list = field(default_factory=list)
            edit_history: list = field(default_factory=list)

        class Desk:
            def __init__(self):
                self.log = Log()

            def trim(self):
                self.log.history = self.log.history[-40:]  # warning[history-rewritten]

            def say(self, text):
                self.log.history.append({"role": "user", "content": text})
                send(self.log.history)
                self.trim()
        """),
        clean=[{"history = self.log.history[": "edit_history = self.log.edit_history["}],
    )


def test_a_history_for_each_chat(example):
    example(
        with_send("""
        CHATS = {}

        def handle(chat, text):
            history = CHATS.setdefault(chat, [])
            history.append({"role": "user", "content": text})
            send([{"role": "system", "content": RULES}] + history)
            if len(history) > 30:
                CHATS[chat] = history[-30:]  # warning[history-rewritten]
        """),
        clean=[{"> 30": "> 60"}],
    )


def test_a_limit_less_the_system_messages(example):
    example(
        with_send("""
        class Desk:
            def __init__(self, limit):
                self.turns, self.limit = [], limit

            def say(self, text):
                self.turns.append({"role": "user", "content": text})
                if len(self.turns) > self.limit:
                    system = [each for each in self.turns if each["role"] == "system"]
                    spoken = [each for each in self.turns if each["role"] != "system"]
                    room = max(0, self.limit - len(system))
                    self.turns = system + spoken[-room:]  # warning[history-rewritten]
                send(self.turns)
        """),
        clean=[{"> self.limit": "> 2 * self.limit"}],
    )


def test_langchains_own_window(example):
    example(
        """
        from langchain_core.messages import trim_messages
        from langchain_openai import ChatOpenAI

        def answer(history):
            kept = trim_messages(history, max_tokens=8000)  # warning[history-rewritten]
            return ChatOpenAI(model="gpt-5.4").invoke([("system", RULES), *kept])
        """,
        clean=[{"8000": '8000, strategy="first"'}],
    )


def test_a_head_that_is_left_out_for_a_side_call(example):
    example(
        with_send("""
        def judge(history):
            if len(history) > 10:
                history = history[2:]  # warning[history-rewritten]
                send([{"role": "system", "content": RULES}, *history])
        """),
        clean=[{"history = history[2:]": "pass", "*history]": "*history[2:]]"}],
    )


def test_a_cut_that_is_moved_to_the_start_of_an_exchange(example):
    example(
        with_send("""
        def answer(history):
            if len(history) > 100:
                history = history[-10:]
                while history and history[0].get("role") == "tool":
                    history = history[1:]
            send([{"role": "system", "content": RULES}, *history])
        """)
    )


def test_a_compaction_that_searches_for_its_cut(example):
    example(
        with_send("""
        def compact(history):
            start = len(history) - 1
            while history[start]["role"] != "user":
                start -= 1
            return history[start:]

        def answer(history):
            if len(history) > 100:
                history = compact(history)
            send([{"role": "system", "content": RULES}, *history])
        """)
    )


def test_the_advice_names_a_value_ahead_of_the_window(project):
    code = """
import time, openai

def answer(history):
    system = {"role": "system", "content": f"@LONG@ {time.time()}"}
    return openai.chat.completions.create(model="gpt-5.4", messages=[system, *history[-40:]])
"""
    advice = {each["rule"]: each["help"] for each in project.write({"app.py": code}).findings()}
    assert advice["history-rewritten"].endswith(". Also move a timestamp out of the system text")


@pytest.mark.parametrize(
    "cut", ["turns[1:] = turns[-20:]", "turns = [turns[0]] + turns[-20:]", "del turns[1:3]"]
)
def test_a_cut_at_the_end_of_each_round(example, cut):
    example(
        with_send(f"""
        def chat():
            turns = [{{"role": "system", "content": RULES}}]
            while True:
                turns.append({{"role": "user", "content": input()}})
                turns.append(send(turns).choices[0].message)
                if len(turns) > 21:
                    {cut}  # warning[history-rewritten]
        """),
        clean=[{"len(turns) > 21": "has_failed()"}],
    )


def test_the_narrower_of_two_windows_is_blamed(example):
    example(
        with_send("""
        def answer(history):
            history = history[-200:]
            recent = history[-12:]  # warning[history-rewritten]
            send([{"role": "system", "content": RULES}, *recent])
        """)
    )


def test_a_graphs_node_that_is_an_inner_function(example):
    example("""
        from langchain_anthropic import ChatAnthropic

        def build(graph, tools, model):
            chat = ChatAnthropic(model=model).bind_tools(tools)

            def node(state):
                turns = [("system", RULES), *state["messages"]]
                return {"messages": [chat.invoke(turns)]}  # warning[missing-breakpoint]

            graph.add_node("agent", node)

        def main(settings):
            build(new_graph(), [FARES], settings.model)
        """)


def test_a_dataclass_that_is_first_used_inside_the_loop(example):
    example(
        with_send("""
        @dataclass
        class Session:
            turns: list = field(default_factory=list)

            def add(self, role, text):
                self.turns.append({"role": role, "content": text})
                if len(self.turns) > 40:
                    self.turns = self.turns[-40:]  # warning[history-rewritten]

        def chat():
            session = Session()
            while True:
                session.add("user", input())
                send([{"role": "system", "content": RULES}, *session.turns])
        """),
        clean=[{"> 40": "> 80"}],
    )


def test_the_turns_that_a_run_has_added(example):
    example(
        with_send("""
        def work(history, task):
            start = len(history)
            history.append({"role": "user", "content": task})
            send([{"role": "system", "content": RULES}, *history[start:]])
        """)
    )


def test_a_limit_and_a_lower_target(example):
    example(
        with_send("""
        def answer(history):
            if count_tokens(history) > 4000:
                while len(history) > 2 and count_tokens(history) > 4000:
                    history.pop(0)  # warning[history-rewritten]
            send([{"role": "system", "content": RULES}, *history])
        """),
        clean=[{"if count_tokens(history) > 4000": "if count_tokens(history) > 6000"}],
    )


def test_a_compaction_that_waits_for_its_summary(example):
    example(
        with_send("""
        def keep_end(history, summary):
            if summary is None:
                return history
            recent = history[-8:]  # warning[history-rewritten]
            return [{"role": "user", "content": summary}, *recent]

        def answer(history):
            send([{"role": "system", "content": RULES}, *keep_end(history, pending())])
        """),
        clean=[{"keep_end": "apply_compaction"}],
    )


def test_a_window_that_is_only_named_like_a_compaction(example):
    example(
        with_send("""
        def compact(history):
            if len(history) > 20:
                return history[-20:]  # warning[history-rewritten]
            return history

        def answer(history):
            send([{"role": "system", "content": RULES}, *compact(history)])
        """)
    )
