"""Breakpoints and cache markers, for both vendors."""


def test_a_marker_on_a_chat_message(example):
    example(
        """
        def ask(question):
            system = {"role": "system", "content": [{"type": "text", "text": RULES}]}
            system["prompt_cache_breakpoint"] = EXPLICIT  # error[breakpoint-unsupported-block]
            messages = [system, {"role": "user", "content": question}]
            return client.chat.completions.create(model="gpt-5.6-sol", messages=messages)
        """,
        clean=[{'system["prompt': 'system["content"][-1]["prompt'}],
    )


def test_a_marker_on_the_item_of_a_tool_result(example):
    example(
        """
        def resume(history, call_id, result):
            item = {"type": "function_call_output", "call_id": call_id}
            item["output"] = [{"type": "input_text", "text": result}]
            item.update(prompt_cache_breakpoint=EXPLICIT)  # error[breakpoint-unsupported-block]
            history.append(item)
            return client.responses.create(model="gpt-5.6-sol", input=history)
        """,
        clean=[{"item.update": 'item["output"][0].update'}],
    )


def test_a_marker_inside_the_instructions(example):
    example(
        """
        def marked(text):
            return [{
                "type": "input_text",
                "text": text,
                "prompt_cache_breakpoint": EXPLICIT,  # error[breakpoint-on-instructions]
            }]

        def ask(question):
            return client.responses.create(
                model="gpt-5.6-sol", instructions=marked(RULES), input=question
            )
        """,
        clean=[
            {
                "instructions=marked(RULES), input=question": (
                    'input=[{"role": "developer", "content": marked(RULES)}, {"role": "user",'
                    ' "content": question}]'
                ),
            }
        ],
    )


def test_a_marker_for_every_document(example):
    example(
        """
        def ask(question):
            texts = [RULES, "Fares.", "Cabins.", "Pets.", "Bicycles."]
            system = [{"type": "text", "text": text} for text in texts]
            for block in system:
                block["cache_control"] = EPHEMERAL  # error[too-many-breakpoints]
            turns = [{"role": "user", "content": question}]
            return claude.messages.create(model="claude-opus-5", system=system, messages=turns)
        """,
        clean=[{"in system:": "in system[-2:]:"}],
    )


def test_markers_that_pile_up_in_a_history(example):
    example(
        """
        class Chat:
            def __init__(self):
                self.turns = []

            def say(self, text):
                block = {"type": "text", "text": text}
                block["cache_control"] = EPHEMERAL  # error[too-many-breakpoints]
                self.turns.append({"role": "user", "content": [block]})
                reply = claude.messages.create(
                    model="claude-opus-5", system=RULES, messages=self.turns
                )
                self.turns.append({"role": "assistant", "content": reply.content})
        """,
        clean=[
            {
                'self.turns.append({"role": "assistant"': (
                    'del block["cache_control"]\n        self.turns.append({"role": "assistant"'
                ),
            }
        ],
    )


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


def test_a_longer_lifetime_after_a_shorter_one(example):
    example(
        """
        def block(text, ttl):
            return {
                "type": "text",
                "text": text,
                "cache_control": {**EPHEMERAL, "ttl": ttl},  # error[ttl-order]
            }

        def ask(question):
            system = [block(RULES, "5m"), block("Fares rise in May.", "1h")]
            turns = [{"role": "user", "content": question}]
            return claude.messages.create(model="claude-sonnet-4-5", system=system, messages=turns)
        """,
        clean=[{'RULES, "5m"': 'RULES, "1h"'}],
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


def test_a_prewarm_without_the_tools(example):
    example(
        """
        PREFIX = {"type": "input_text", "text": RULES, "prompt_cache_breakpoint": EXPLICIT}
        OPENING = {"role": "developer", "content": [PREFIX]}

        def warm():
            client.responses.create(  # warning[prewarm-mismatch]
                model="gpt-6-sol", input=[OPENING], prompt_cache_options={"prewarm": True}
            )

        def ask(question):
            turn = {"role": "user", "content": question}
            return client.responses.create(model="gpt-6-sol", tools=[FARES], input=[OPENING, turn])
        """,
        clean=[{"input=[OPENING],": "input=[OPENING], tools=[FARES],"}],
    )


def test_a_prewarm_of_another_model(example):
    example(
        """
        SYSTEM = [{"type": "text", "text": RULES, "cache_control": EPHEMERAL}]

        def send(model, text, limit):
            turns = [{"role": "user", "content": text}]
            return claude.messages.create(
                model=model,  # warning[prewarm-mismatch]
                max_tokens=limit, system=SYSTEM, messages=turns
            )

        def warm():
            send("claude-sonnet-4-5", "warm up", 0)

        def ask(question):
            return send("claude-sonnet-4-6", question, 500)
        """,
        clean=[{"4-5": "4-6"}],
    )


def test_the_marker_of_the_other_vendor(example):
    example(
        """
        def ask(question):
            block = {"type": "input_text", "text": RULES}
            block["cache_control"] = EPHEMERAL  # warning[unsupported-cache-option]
            items = [
                {"role": "developer", "content": [block]}, {"role": "user", "content": question}
            ]
            return client.responses.create(model="gpt-5.6-sol", input=items)
        """,
        clean=[{'["cache_control"] = EPHEMERAL': '["prompt_cache_breakpoint"] = EXPLICIT'}],
    )


def test_a_marker_that_is_only_a_flag(example):
    example(
        """
        def ask(question):
            block = {"type": "input_text", "text": RULES}
            block["prompt_cache_breakpoint"] = True  # error[invalid-cache-option]
            items = [
                {"role": "developer", "content": [block]}, {"role": "user", "content": question}
            ]
            return client.responses.create(model="gpt-5.6-sol", input=items)
        """,
        clean=[{"= True": "= EXPLICIT"}],
    )


def test_a_stored_prompt(example):
    example(
        """
        def ask(question):
            return client.responses.create(
                prompt={  # warning[retired-prompt-object]
                    "id": "pmpt_123", "variables": {"q": question}
                },
            )
        """,
    )


def test_markers_on_tools_system_text_and_three_turns(example):
    example(
        """
        def say(history):
            tools = [{"name": "fares", "input_schema": SCHEMA, "cache_control": EPHEMERAL}]
            system = [{"type": "text", "text": RULES, "cache_control": EPHEMERAL}]
            for turn in history[-3:]:
                turn["content"][-1]["cache_control"] = EPHEMERAL
            return claude.messages.create(
                model="claude-opus-5", tools=tools, system=system, messages=history
            )
        """,
    )


def test_a_marker_on_an_empty_block(example):
    example(
        """
        def ask(question, notes=""):
            system = [{"type": "text", "text": RULES}, {"type": "text", "text": ""}]
            system[-1]["cache_control"] = EPHEMERAL  # error[breakpoint-unsupported-block]
            turns = [{"role": "user", "content": question}]
            return claude.messages.create(model="claude-opus-5", system=system, messages=turns)
        """,
        clean=[{"system[-1]": "system[0]"}],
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


def test_a_marker_for_whichever_vendor_is_in_use(example):
    example(
        """
        def ask(model, question):
            block = {"type": "text", "text": RULES}
            turn = {"role": "user", "content": question}
            if model.startswith("claude"):
                block["cache_control"] = EPHEMERAL
                return claude.messages.create(model=model, system=[block], messages=[turn])
            system = {"role": "system", "content": [block]}
            return client.chat.completions.create(model=model, messages=[system, turn])

        def compare(question):
            return [ask(model, question) for model in ("claude-opus-5", "gpt-5.4")]
        """,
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


def test_a_prewarm_that_strips_its_text(example):
    example(
        r"""
        def opening(text):
            block = {"type": "input_text", "text": text, "prompt_cache_breakpoint": EXPLICIT}
            return {"role": "developer", "content": [block]}

        TEXT = "\n@LONG@\n"  # warning[prewarm-mismatch]

        def warm():
            client.responses.create(
                model="gpt-6-sol",
                input=[opening(TEXT.strip())],
                prompt_cache_options={"prewarm": True},
            )

        def ask(question):
            turn = {"role": "user", "content": question}
            return client.responses.create(model="gpt-6-sol", input=[opening(TEXT), turn])
        """,
        clean=[{".strip()": ""}],
    )


def test_a_marker_on_a_refusal(example):
    example(
        """
        def ask(question):
            said = {"type": "refusal", "refusal": "No."}
            said["prompt_cache_breakpoint"] = EXPLICIT  # error[breakpoint-unsupported-block]
            turns = [
                {"role": "assistant", "content": [said]}, {"role": "user", "content": question}
            ]
            return client.chat.completions.create(model="gpt-5.6-sol", messages=turns)
        """,
    )


def test_a_marker_on_the_last_message_of_a_history_that_is_passed_in(example):
    example(
        """
        def say(history):
            history[-1]["cache_control"] = EPHEMERAL  # error[breakpoint-unsupported-block]
            return claude.messages.create(model="claude-opus-5", system=RULES, messages=history)
        """,
    )


def test_a_marker_inside_the_content_of_a_tool_result(example):
    example(
        """
        def resume(history, output):
            inner = {"type": "text", "text": output}
            result = {"type": "tool_result", "tool_use_id": "1", "content": [inner]}
            inner["cache_control"] = EPHEMERAL  # error[breakpoint-unsupported-block]
            history.append({"role": "user", "content": [result]})
            return claude.messages.create(model="claude-opus-5", messages=history)
        """,
        clean=[{'inner["cache': 'result["cache'}],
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


def test_markers_stripped_for_an_older_model(example):
    example(
        """
        def bare(value):
            if isinstance(value, dict):
                return {k: bare(v) for k, v in value.items() if k != "prompt_cache_breakpoint"}
            if isinstance(value, list):
                return [bare(each) for each in value]
            return value

        def ask(question):
            block = {"type": "input_text", "text": RULES, "prompt_cache_breakpoint": EXPLICIT}
            items = [
                {"role": "developer", "content": [block]}, {"role": "user", "content": question}
            ]
            try:
                return client.responses.create(model="gpt-5.6-sol", input=items)
            except TimeoutError:
                return client.responses.create(model="gpt-4.1", input=bare(items))
        """,
    )


def test_markers_held_to_a_budget(example):
    example(
        """
        def ask(question):
            system = [{"type": "text", "text": text} for text in (RULES, "a", "b", "c", "d", "e")]
            left = 4
            for block in reversed(system):
                if left > 0:
                    block["cache_control"] = EPHEMERAL
                    left -= 1
            turns = [{"role": "user", "content": question}]
            return claude.messages.create(model="claude-opus-5", system=system, messages=turns)
        """,
    )


def test_a_marker_on_the_last_block_that_takes_one(example):
    example(
        """
        def say(history):
            turns = [*history, {"role": "assistant", "content": [
                {"type": "text", "text": "Checking."}, {"type": "thinking", "thinking": "Hm."}]}]
            for block in reversed(turns[-1]["content"]):
                if block["type"] not in ("thinking", "redacted_thinking"):
                    block["cache_control"] = EPHEMERAL
                    break
            return claude.messages.create(model="claude-opus-5", system=RULES, messages=turns)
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


def test_a_prewarm_with_a_small_output_and_the_same_prefix(example):
    example(
        """
        BLOCK = {"type": "text", "text": RULES, "cache_control": EPHEMERAL}

        def send(text, limit):
            turns = [{"role": "user", "content": text}]
            return claude.messages.create(
                model="claude-opus-5", system=[BLOCK], messages=turns, max_tokens=limit
            )

        def main():
            send("warm up", 0)
            send(input(), 900)
        """,
    )
