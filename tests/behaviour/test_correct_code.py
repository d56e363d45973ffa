"""Code that caches correctly is silent, and the slip next to it is not."""


def test_a_marker_on_a_copy_of_the_last_turn(example):
    example(
        """
        def run(execute):
            turns = [{"role": "user", "content": [{"type": "text", "text": "Begin."}]}]
            while True:
                *earlier, last = turns
                marked = {**last["content"][-1], "cache_control": EPHEMERAL}
                blocks = [*last["content"][:-1], marked]
                sent = [*earlier, {**last, "content": blocks}]
                reply = claude.messages.create(model="claude-opus-5", system=RULES, messages=sent)
                turns.append({"role": "assistant", "content": reply.content})
                turns.append({"role": "user", "content": [{"type": "text", "text": execute()}]})
        """
    )


def test_a_marker_on_the_last_item_of_a_loop(example):
    example(
        """
        def ask(history):
            sent = []
            for number, turn in enumerate(history):
                block = {"type": "text", "text": turn["content"]}
                if turn["role"] == "user":
                    block["cache_control"] = EPHEMERAL  # error[too-many-breakpoints]
                sent.append({"role": turn["role"], "content": [block]})
            return claude.messages.create(model="claude-opus-5", system=RULES, messages=sent)
        """,
        clean=[{'turn["role"] == "user"': "number == len(history) - 1"}],
    )


def test_compaction_past_a_threshold(example):
    example(
        """
        def main():
            turns = []
            while True:
                turns.append({"role": "user", "content": input()})
                if len(turns) > 8:
                    turns = turns[-8:]  # warning[history-rewritten]
                reply = client.responses.create(model="gpt-5.4", instructions=RULES, input=turns)
                turns.append({"role": "assistant", "content": reply.output_text})
        """,
        clean=[{"> 8": "> 120"}, {"len(turns) > 8": "len(json.dumps(turns)) > 400_000"}],
    )


def test_a_prewarm(example):
    example(
        """
        SYSTEM = [{"type": "text", "text": RULES, "cache_control": EPHEMERAL}]

        def send(words, limit):
            turns = [{"role": "user", "content": words}]
            return claude.messages.create(
                model="claude-opus-5", max_tokens=limit, system=SYSTEM, messages=turns
            )

        def main():
            send("Ready?", 0)
            while True:
                send(input(), 900)
        """
    )


def test_system_messages_lifted_out_of_a_list(example):
    example(
        r"""
        def send(turns):
            system = "\n".join(turn["content"] for turn in turns if turn["role"] == "system")
            rest = [turn for turn in turns if turn["role"] != "system"]
            return claude.messages.create(
                model="claude-opus-5", system=system, messages=rest, cache_control=EPHEMERAL
            )

        def main():
            turns = [{"role": "system", "content": RULES}]
            while True:
                turns.append({"role": "user", "content": input()})
                turns.append({"role": "assistant", "content": send(turns).content})
        """
    )


def test_a_reply_appended_to_a_conversation(example):
    example(
        """
        class Talk:
            def __init__(self):
                self.turns = [{"role": "system", "content": RULES}]

            def add(self, role, words):
                self.turns = self.turns + [{"role": role, "content": words}]

            def say(self, words):
                self.add("user", words)
                reply = client.chat.completions.create(model="gpt-5.4", messages=self.turns)
                self.add("assistant", reply.choices[0].message.content)
                return self.turns[-1]["content"]
        """
    )


def test_a_branch_under_a_false_isinstance(example):
    example(
        """
        def ask(question):
            text = RULES
            if isinstance(text, str):
                text = f"At {time.time()}. {text}"  # warning[variable-before-stable]
            return client.responses.create(model="gpt-5.4", instructions=text, input=question)
        """,
        clean=[{"isinstance(text, str)": "isinstance(text, list)"}],
    )


def test_a_slice_that_no_request_carries(example):
    example(
        """
        def main():
            turns = []
            while True:
                turns.append({"role": "user", "content": input()})
                recent = turns[-6:]  # warning[history-rewritten]
                print(recent)
                reply = client.responses.create(model="gpt-5.4", instructions=RULES, input=recent)
                turns.append({"role": "assistant", "content": reply.output_text})
        """,
        clean=[{"input=recent": "input=turns"}],
    )


def test_a_template_that_no_request_carries(example):
    example(
        """
        LEAFLET = "Printed {when}. @LONG@"  # warning[variable-before-stable]

        def ask(question):
            text = LEAFLET.format(when=datetime.now())
            Path("leaflet.txt").write_text(text)
            return client.responses.create(model="gpt-5.4", instructions=text, input=question)
        """,
        clean=[{"instructions=text": "instructions=RULES"}],
    )
