"""Whether the markers of a valid request cover what is sent again, for both vendors."""


def test_a_marker_that_moves_to_the_newest_turn(example):
    example(
        """
        def run(task, execute):
            turns = [{"role": "user", "content": [{"type": "text", "text": task}]}]
            while True:
                for turn in turns:
                    for block in turn["content"]:
                        block.pop("cache_control", None)
                turns[-1]["content"][-1]["cache_control"] = EPHEMERAL
                reply = claude.messages.create(model="claude-opus-5", system=RULES, messages=turns)
                turns.append({"role": "assistant", "content": reply.model_dump()["content"]})
                turns.append(
                    {"role": "user", "content": [{"type": "tool_result", "content": execute()}]}
                )
        """,
    )


def test_a_history_past_the_last_marker(example):
    example(
        """
        def run(task, execute):
            system = [{"type": "text", "text": RULES, "cache_control": EPHEMERAL}]
            turns = [{"role": "user", "content": task}]
            while True:
                reply = claude.messages.create(
                    model="claude-sonnet-4-6",
                    system=system,
                    messages=turns,  # warning[missing-breakpoint]
                )
                turns.append({"role": "assistant", "content": reply.content})
                turns.append({"role": "user", "content": execute(reply)})
        """,
        clean=[{"system=system,": "system=system, cache_control=EPHEMERAL,"}],
    )


def test_a_long_system_text_with_no_marker(example):
    example(
        """
        def ask(question):
            return claude.messages.create(
                model="claude-sonnet-4-5",
                system=RULES,  # warning[missing-breakpoint]
                messages=[{"role": "user", "content": question}],
            )
        """,
        clean=[
            {
                "system=RULES": (
                    'system=[{"type": "text", "text": RULES, "cache_control": EPHEMERAL}]'
                ),
            },
            {"system=RULES": 'system="Be brief."'},
            {"claude-sonnet-4-5": "claude-haiku-4-5"},
        ],
    )


def test_automatic_caching_of_a_one_off_question(example):
    example(
        """
        def ask(question):
            return claude.messages.create(
                model="claude-sonnet-4-5",
                cache_control=EPHEMERAL,  # warning[breakpoint-after-variable]
                system=RULES,
                messages=[{"role": "user", "content": question}],
            )
        """,
    )


def test_a_clock_inside_the_marked_block(example):
    example(
        """
        def ask(question):
            system = [
                {"type": "text", "text": RULES}, {"type": "text", "text": f"Now: {time.time()}"}
            ]
            system[-1]["cache_control"] = EPHEMERAL  # warning[breakpoint-after-variable]
            turns = [{"role": "user", "content": question}]
            return claude.messages.create(model="claude-sonnet-4-5", system=system, messages=turns)
        """,
        clean=[{"system[-1]": "system[0]"}],
    )


def test_a_marked_document_with_many_questions(example):
    example(
        """
        def study(document, questions):
            page = {"type": "text", "text": document, "cache_control": EPHEMERAL}
            for question in questions:
                turn = {"role": "user", "content": [page, {"type": "text", "text": question}]}
                claude.messages.create(model="claude-sonnet-4-5", messages=[turn])
        """,
    )


def test_rules_and_a_question_in_one_message(example):
    example(
        r"""
        def ask(question):
            text = f"{RULES}\n\nQuestion: {question}"  # warning[missing-breakpoint]
            return client.responses.create(model="gpt-5.6-sol", input=text)
        """,
        clean=[{"gpt-5.6-sol": "gpt-5.4"}],
    )


def test_examples_ahead_of_a_one_off_question(example):
    example(
        """
        SHOTS = [
            {"role": "user", "content": RULES}, {"role": "assistant", "content": "Understood."}
        ]

        def ask(question):
            turn = {"role": "user", "content": question}  # warning[missing-breakpoint]
            return client.chat.completions.create(model="gpt-6-sol", messages=[*SHOTS, turn])
        """,
        clean=[
            {
                '"content": RULES': (
                    '"content": [{"type": "text", "text": RULES, "prompt_cache_breakpoint": '
                    "EXPLICIT}]"
                ),
            }
        ],
    )


def test_explicit_mode_with_no_marker(example):
    example(
        """
        MODE = {"mode": "explicit", "ttl": "30m"}  # warning[explicit-without-breakpoint]

        def ask(history):
            items = [{"role": "developer", "content": RULES}]
            items += [{"role": turn.role, "content": turn.text} for turn in history]
            return client.responses.create(
                model="gpt-5.6-sol", input=items, prompt_cache_options=MODE
            )
        """,
        clean=[{'"explicit", "ttl"': '"implicit", "ttl"'}],
    )


def test_stable_instructions_on_a_model_that_renders_them_last(example):
    example(
        """
        def ask(history):
            return client.responses.create(
                model="gpt-6.2-sol",
                instructions=RULES,  # warning[uncached-instructions]
                input=history,
            )
        """,
        clean=[{"gpt-6.2-sol": "gpt-6.1-sol"}],
    )


def test_a_marker_on_the_newest_message_of_a_history(example):
    example(
        """
        def say(history):
            turns = [dict(turn) for turn in history]
            turns[-1]["cache_control"] = EPHEMERAL  # error[breakpoint-unsupported-block]
            return claude.messages.create(model="claude-opus-5", system=RULES, messages=turns)
        """,
        clean=[{'turns[-1]["cache': 'turns[-1]["content"][-1]["cache'}],
    )


def test_a_marker_on_a_short_system_text(example):
    example(
        """
        def ask(question):
            block = {"type": "text", "text": RULES[:2400]}
            block["cache_control"] = EPHEMERAL  # warning[prefix-below-minimum]
            turns = [{"role": "user", "content": question}]
            return claude.messages.create(model="claude-sonnet-4-6", system=[block], messages=turns)
        """,
        clean=[{"[:2400]": ""}],
    )


def test_a_marker_on_the_last_message_of_a_history_that_is_passed_in(example):
    example(
        """
        def say(history):
            history[-1]["cache_control"] = EPHEMERAL  # error[breakpoint-unsupported-block]
            return claude.messages.create(model="claude-opus-5", system=RULES, messages=history)
        """,
    )


def test_a_long_system_text_with_no_marker_and_messages_out_of_sight(example):
    example(
        """
        def say(messages):
            return claude.messages.create(model="claude-opus-5", system=RULES, messages=messages)
        """,
    )


def test_marked_passages_ahead_of_the_question(example):
    example(
        """
        def ask(index, question):
            found = {"type": "input_text", "text": index.search(question)}
            found["prompt_cache_breakpoint"] = EXPLICIT  # warning[breakpoint-after-variable]
            turn = {"role": "user", "content": [found, {"type": "input_text", "text": question}]}
            return client.responses.create(model="gpt-5.6-sol", instructions=RULES, input=[turn])
        """,
    )


def test_markers_on_a_copy_of_the_last_two_turns(example):
    example(
        """
        import copy

        def marked(turns):
            turns = copy.deepcopy(turns)
            for turn in turns[-2:]:
                if isinstance(turn["content"], str):
                    turn["content"] = [{"type": "text", "text": turn["content"]}]
                turn["content"][-1]["cache_control"] = EPHEMERAL
            return turns

        class Chat:
            def __init__(self):
                self.turns = []

            def say(self, text):
                self.turns.append({"role": "user", "content": text})
                sent = marked(self.turns)
                reply = claude.messages.create(model="claude-opus-5", system=RULES, messages=sent)
                self.turns.append({"role": "assistant", "content": reply.content[0].text})
        """,
    )


def test_a_marker_on_the_newest_turn_that_is_stored_bare(example):
    example(
        """
        class Chat:
            def __init__(self):
                self.turns = []

            def say(self, text):
                block = {"type": "text", "text": text, "cache_control": EPHEMERAL}
                sent = [*self.turns, {"role": "user", "content": [block]}]
                reply = claude.messages.create(model="claude-opus-5", system=RULES, messages=sent)
                self.turns.append({"role": "user", "content": text})
                self.turns.append({"role": "assistant", "content": reply.content})
        """,
    )


def test_a_marked_document_and_a_question_after_it(example):
    example(
        """
        def ask(contract, question):
            system = [{"type": "text", "text": "Read with care."}]
            system += [{"type": "text", "text": contract, "cache_control": EPHEMERAL}]
            turns = [{"role": "user", "content": question}]
            return claude.messages.create(model="claude-opus-5", system=system, messages=turns)
        """,
    )


def test_a_marked_prefix_and_per_call_text_in_a_second_system_block(example):
    example(
        """
        def ask(user_id, question):
            system = [
                {"type": "text", "text": RULES, "cache_control": {**EPHEMERAL, "ttl": "1h"}},
                {
                    "type": "text",
                    "text": f"User {user_id} at {datetime.now()}. Be brief and friendly.",
                },
            ]
            turns = [{"role": "user", "content": question}]
            return claude.messages.create(model="claude-opus-5", system=system, messages=turns)
        """,
    )
