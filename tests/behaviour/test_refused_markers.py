"""Markers and options that the API refuses: by their place, their number or their value."""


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


def test_a_marker_inside_the_content_of_a_tool_result(example):
    example(
        """
        def resume(history, output):
            inner = {"type": "text", "text": output}
            result = {"type": "tool_result", "tool_use_id": "1", "content": [inner]}
            inner["cache_control"] = EPHEMERAL  # warning[breakpoint-unsupported-block]
            history.append({"role": "user", "content": [result]})
            return claude.messages.create(model="claude-opus-5", messages=history)
        """,
        clean=[{'inner["cache': 'result["cache'}],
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
