"""Faults that only show as a conversation goes on."""


def test_a_key_made_from_the_growing_history(example):
    example(
        """
        def digest(value):
            return hashlib.md5(repr(value).encode()).hexdigest()

        def main():
            turns = []
            while True:
                turns.append({"role": "user", "content": input()})
                reply = client.responses.create(
                    model="gpt-5.4",
                    instructions=RULES,
                    input=turns,
                    prompt_cache_key=digest(turns),  # warning[volatile-cache-key]
                )
                turns += reply.output
        """,
        clean=[{"digest(turns)": "digest(turns[0])"}, {"digest(turns)": "digest(RULES)"}],
    )


def test_a_marker_that_is_stored_with_every_turn(example):
    example(
        """
        def main():
            turns = []
            while True:
                block = {"type": "text", "text": input()}
                block["cache_control"] = EPHEMERAL  # error[too-many-breakpoints]
                turns.append({"role": "user", "content": [block]})
                reply = claude.messages.create(model="claude-opus-5", system=RULES, messages=turns)
                turns.append({"role": "assistant", "content": reply.content})
        """,
        clean=[{".content})": '.content}); del block["cache_control"]'}],
    )


def test_a_system_message_that_is_stored_and_put_in_front_again(example):
    example(
        """
        class Talk:
            def __init__(self):
                self.turns = []

            def say(self, words):
                sent = [
                    {"role": "system", "content": RULES},  # warning[history-rewritten]
                    *self.turns,
                    {"role": "user", "content": words},
                ]
                reply = client.chat.completions.create(model="gpt-5.4", messages=sent)
                self.turns = [*sent, reply.choices[0].message]
        """,
        clean=[{"[*sent,": "[*sent[1:],"}],
    )


def test_a_tool_loop_with_no_marker_behind_an_adapter(example):
    example(
        """
        class Adapter:
            def step(self, turns):
                return claude.messages.create(
                    model="claude-opus-5",
                    messages=[  # warning[missing-breakpoint]
                        {"role": turn["who"], "content": turn["what"]} for turn in turns
                    ],
                )

        def run(adapter, execute):
            turns = [{"who": "user", "what": input()}]
            while (reply := adapter.step(turns)).stop_reason == "tool_use":
                turns.append({"who": "assistant", "what": reply.content})
                turns.append({"who": "user", "what": execute(reply)})
        """,
        clean=[{'"claude-opus-5",': '"claude-opus-5", cache_control=EPHEMERAL,'}],
    )


def test_the_programs_own_messages_sent_later_from_a_store(example):
    example(
        """
        @dataclass
        class Line:
            role: str
            content: str

        def begin(store, talk):
            text = f"At {datetime.now()}. {RULES}"  # warning[variable-before-stable]
            store.save(talk, Line(role="system", content=text))

        def answer(store, talk):
            turns = [{"role": line.role, "content": line.content} for line in store.load(talk)]
            return client.chat.completions.create(model="gpt-5.4", messages=turns)
        """,
        clean=[{"{datetime.now()}": "the quay"}],
    )


def test_a_conversation_that_grows_behind_a_restored_one(example):
    example("""
        def chat(session, model):
            turns = [each for each in session.messages if each["content"]]
            while True:
                turns.append({"role": "user", "content": input()})
                reply = claude.messages.create(
                    model=model,
                    system=RULES,
                    messages=turns,  # warning[missing-breakpoint]
                )
                turns.append({"role": "assistant", "content": reply.content})

        def main():
            chat(load_session(), load_model())
        """)
