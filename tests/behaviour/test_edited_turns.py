"""Turns that are changed after they were sent, or sent one way and stored another."""


def test_old_tool_results_cleared_on_every_step(example):
    example(
        """
        def run(task, tools):
            messages = [{"role": "system", "content": RULES}, {"role": "user", "content": task}]
            while True:
                for old in messages[:-4]:
                    if old["role"] == "tool":
                        old["content"] = "[cleared]"  # warning[history-rewritten]
                reply = client.chat.completions.create(model="gpt-5.4", messages=messages)
                messages.append({"role": "assistant", "content": reply.choices[0].message.content})
                messages.append({"role": "tool", "content": tools.execute(reply)})
        """,
        clean=[{'old["content"] = "[cleared]"': 'print(old["content"])'}],
    )


def test_older_turns_shortened_as_they_are_sent(example):
    example(
        """
        def compact(history):
            older = [
                {**turn, "content": turn["content"][:200]}  # warning[history-rewritten]
                for turn in history[:-6]
            ]
            return older + history[-6:]

        def say(history):
            return client.responses.create(
                model="gpt-5.4", instructions=RULES, input=compact(history)
            )
        """,
        clean=[{'{**turn, "content": turn["content"][:200]}': "dict(turn)"}],
    )


def test_a_turn_sent_with_context_and_stored_bare(example):
    example(
        r"""
        class Chat:
            def __init__(self, index):
                self.index, self.turns = index, []

            def say(self, text):
                full = f"Context: {self.index.search(text)}\n\n{text}"  # warning[history-rewritten]
                turns = self.turns + [{"role": "user", "content": full}]
                reply = client.responses.create(model="gpt-5.4", instructions=RULES, input=turns)
                self.turns.append({"role": "user", "content": text})
                self.turns.append({"role": "assistant", "content": reply.output_text})
        """,
        clean=[{'"content": text}': '"content": full}'}],
    )


def test_a_reminder_added_to_a_copy_of_the_last_turn(example):
    example(
        r"""
        import copy

        class Chat:
            def __init__(self):
                self.turns = []

            def say(self, text):
                self.turns.append({"role": "user", "content": text})
                sent = copy.deepcopy(self.turns)
                sent[-1][  # warning[history-rewritten]
                    "content"
                ] += "\n<reminder>Be brief.</reminder>"
                reply = client.responses.create(model="gpt-5.4", instructions=RULES, input=sent)
                self.turns.append({"role": "assistant", "content": reply.output_text})
        """,
        clean=[{"copy.deepcopy(self.turns)": "self.turns"}],
    )


def test_turns_labelled_with_their_age(example):
    example(
        """
        def say(history):
            turns = [
                {
                    "role": turn.role,
                    "content": f"{time.time() - turn.at} {turn.text}",  # warning[history-rewritten]
                }
                for turn in history
            ]
            return client.responses.create(model="gpt-5.4", instructions=RULES, input=turns)
        """,
        clean=[{"{time.time() - turn.at}": "{turn.at}"}],
    )


def test_only_the_newest_screenshots_are_kept(example):
    example(
        """
        def prune(messages, keep=3):
            shots = [m for m in messages if m.get("type") == "computer_call_output"]
            for shot in shots[:-keep]:
                shot["output"] = "[image removed]"  # warning[history-rewritten]

        def run(task, screen):
            messages = [{"role": "user", "content": task}]
            while True:
                prune(messages)
                reply = client.responses.create(model="gpt-5.4", instructions=RULES, input=messages)
                messages += reply.output
                messages.append(
                    {"type": "computer_call_output", "call_id": "1", "output": screen.grab()}
                )
        """,
        clean=[{"        prune(messages)\n": ""}],
    )


def test_old_results_shortened_by_index(example):
    example(
        """
        def shrink(messages):
            out = []
            for index, message in enumerate(messages):
                if message[
                    "role"
                ] == "tool" and index < len(messages) - 4:  # warning[history-rewritten]
                    message = {**message, "content": message["content"][:100]}
                out.append(message)
            return out

        def step(messages):
            return client.chat.completions.create(model="gpt-5.4", messages=shrink(messages))
        """,
        clean=[{" and index < len(messages) - 4": ""}],
    )


def test_a_turn_stamped_in_the_request_only(example):
    example(
        """
        def say(history, text):
            turn = {
                "role": "user",
                "content": f"[{datetime.now()}] {text}",  # warning[history-rewritten]
            }
            reply = client.responses.create(
                model="gpt-5.4", instructions=RULES, input=[*history, turn]
            )
            history.append({"role": "user", "content": text})
            history.extend(reply.output)
        """,
        clean=[{'history.append({"role": "user", "content": text})': "history.append(turn)"}],
    )


def test_the_last_turn_replaced_in_a_copy(example):
    example(
        """
        def with_hint(messages):
            last = messages[-1]
            hinted = last["content"] + " Be brief."  # warning[history-rewritten]
            return messages[:-1] + [{**last, "content": hinted}]

        class Chat:
            def __init__(self):
                self.turns = []

            def say(self, text):
                self.turns.append({"role": "user", "content": text})
                reply = client.responses.create(model="gpt-5.4", input=with_hint(self.turns))
                self.turns.append({"role": "assistant", "content": reply.output_text})
        """,
        clean=[
            {
                'messages[:-1] + [{**last, "content": hinted}]': (
                    'messages + [{"role": "developer", "content": "Be brief."}]'
                ),
            }
        ],
    )


def test_context_put_into_the_last_turn_and_taken_out_again(example):
    example(
        r"""
        class Chat:
            def __init__(self, index):
                self.index, self.turns = index, []

            def say(self, text):
                full = f"{self.index.search(text)}\n{text}"  # warning[history-rewritten]
                self.turns.append({"role": "user", "content": full})
                reply = client.responses.create(
                    model="gpt-5.4", instructions=RULES, input=self.turns
                )
                self.turns[-1]["content"] = text
                self.turns.append({"role": "assistant", "content": reply.output_text})
        """,
        clean=[{'self.turns[-1]["content"] = text': "pass"}],
    )


def test_a_switch_that_is_sent_and_not_stored(example):
    example(
        """
        def say(history, text):
            sent = [
                *history,
                {"role": "user", "content": text + " /think"},  # warning[history-rewritten]
            ]
            reply = client.chat.completions.create(model="gpt-5.4", messages=sent)
            history += [{"role": "user", "content": text}, reply.choices[0].message]
        """,
        clean=[{'"content": text},': '"content": text + " /think"},'}],
    )


def test_the_last_user_turn_found_from_the_end(example):
    example(
        """
        def with_time(turns):
            turns = [dict(turn) for turn in turns]
            for turn in reversed(turns):
                if turn["role"] == "user":
                    turn[
                        "content"
                    ] = f"{turn['content']} (reply briefly)"  # warning[history-rewritten]
                    break
            return turns

        class Chat:
            def __init__(self):
                self.turns = []

            def say(self, text):
                self.turns.append({"role": "user", "content": text})
                reply = client.responses.create(model="gpt-5.4", input=with_time(self.turns))
                self.turns.append({"role": "assistant", "content": reply.output_text})
        """,
    )
