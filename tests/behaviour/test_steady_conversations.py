"""Conversations that seem to change between turns, and lose nothing."""


def test_an_identity_after_the_rules_and_ahead_of_a_history(example):
    example(
        r"""
        def say(user, history):
            text = f"{RULES}\nYou talk to {user.name}. Today is {date.today()}."
            return client.responses.create(model="gpt-5.4", instructions=text, input=history)
        """,
    )


def test_a_clock_frozen_when_the_conversation_begins(example):
    example(
        """
        class Chat:
            def __init__(self):
                self.turns, self._top = [], None

            def top(self):
                if self._top is None:
                    self._top = f"{RULES} Began {datetime.now()}."
                return self._top

            def say(self, text):
                self.turns.append({"role": "user", "content": text})
                reply = client.responses.create(
                    model="gpt-5.4", instructions=self.top(), input=self.turns
                )
                self.turns.extend(reply.output)
        """,
    )


def test_a_system_message_made_once_for_each_session(example):
    example(
        """
        SESSIONS = {}

        def say(session_id, text):
            if session_id not in SESSIONS:
                opening = f"{RULES} Began {datetime.now()}."
                SESSIONS[session_id] = [{"role": "system", "content": opening}]
            turns = SESSIONS[session_id]
            turns.append({"role": "user", "content": text})
            reply = client.chat.completions.create(model="gpt-5.4", messages=turns)
            turns.append({"role": "assistant", "content": reply.choices[0].message.content})
        """,
    )


def test_a_system_message_added_while_the_history_is_empty(example):
    example(
        """
        class Chat:
            def __init__(self):
                self.turns = []

            def say(self, text):
                if not self.turns:
                    self.turns.append(
                        {"role": "system", "content": f"{RULES} Began {time.time()}."}
                    )
                self.turns.append({"role": "user", "content": text})
                reply = client.chat.completions.create(model="gpt-5.4", messages=self.turns)
                self.turns.append(
                    {"role": "assistant", "content": reply.choices[0].message.content}
                )
        """,
    )


def test_memories_fetched_once_for_the_conversation(example):
    example(
        r"""
        class Chat:
            def __init__(self, memory, user_id):
                self.top = f"{RULES}\n{memory.search(user_id)}"
                self.turns = []

            def say(self, text):
                self.turns.append({"role": "user", "content": text})
                reply = client.responses.create(
                    model="gpt-5.4", instructions=self.top, input=self.turns
                )
                self.turns.extend(reply.output)
        """,
    )


def test_a_clock_rounded_to_the_hour_ahead_of_a_history(example):
    example(
        """
        def say(history):
            hour = datetime.now().replace(minute=0, second=0, microsecond=0)
            return client.responses.create(
                model="gpt-5.4", instructions=f"{RULES} {hour}", input=history
            )
        """,
    )


def test_the_allowed_tools_follow_the_turn(example):
    example(
        """
        def say(history, text):
            history.append({"role": "user", "content": text})
            names = {"refund", "fares"} if "refund" in text else {"fares"}
            choice = {"type": "allowed_tools", "tools": [{"name": name} for name in names]}
            return client.responses.create(
                model="gpt-5.4", tools=[FARES, REFUND], tool_choice=choice, input=history
            )
        """,
    )


def test_deferred_tools_come_and_go(example):
    example(
        """
        def say(history, text):
            history.append({"role": "user", "content": text})
            tools = [FARES]
            if "refund" in text:
                tools.append({**REFUND, "defer_loading": True})
            return client.responses.create(model="gpt-5.4", tools=tools, input=history)
        """,
    )


def test_the_tools_of_a_mode_that_is_fixed_for_the_run(example):
    example(
        """
        def run(task, read_only):
            items = [{"role": "user", "content": task}]
            while True:
                tools = [FARES] if read_only else [FARES, BOOK]
                items += client.responses.create(model="gpt-5.4", tools=tools, input=items).output
        """,
    )


def test_the_effort_picked_once_from_the_task(example):
    example(
        """
        def run(task):
            effort = "high" if len(task) > 400 else "low"
            items = [{"role": "user", "content": task}]
            while True:
                reply = client.responses.create(
                    model="gpt-5.4", reasoning={"effort": effort}, input=items
                )
                items += reply.output
        """,
    )


def test_the_tools_picked_once_from_the_task(example):
    example(
        """
        def run(task):
            tools = [FARES, REFUND] if "refund" in task else [FARES]
            items = [{"role": "user", "content": task}]
            while True:
                items += client.responses.create(model="gpt-5.4", tools=tools, input=items).output
        """,
    )


def test_a_title_asked_of_a_small_model(example):
    example(
        """
        class Chat:
            def __init__(self):
                self.turns = []

            def say(self, text):
                self.turns.append({"role": "user", "content": text})
                reply = client.responses.create(
                    model="gpt-5.4", instructions=RULES, tools=[FARES], input=self.turns
                )
                self.turns.extend(reply.output)

            def title(self):
                return client.responses.create(
                    model="gpt-4.1", instructions="Title.", input=self.turns[:2]
                )
        """,
    )


def test_a_failed_turn_that_is_taken_back(example):
    example(
        """
        class Chat:
            def __init__(self):
                self.turns = []

            def say(self, text):
                self.turns.append({"role": "user", "content": text})
                try:
                    reply = client.responses.create(
                        model="gpt-5.4", instructions=RULES, input=self.turns
                    )
                except TimeoutError:
                    self.turns.pop()
                    raise
                self.turns.extend(reply.output)
        """,
    )


def test_results_cut_before_they_are_stored(example):
    example(
        """
        def run(task, execute):
            turns = [{"role": "user", "content": task}]
            while True:
                reply = client.chat.completions.create(model="gpt-5.4", messages=turns)
                turns.append({"role": "assistant", "content": reply.choices[0].message.content})
                turns.append({"role": "tool", "content": execute(reply)[:2000]})
        """,
    )


def test_old_results_cleared_rarely(example):
    example(
        """
        def clear(turns):
            for turn in turns[:-4]:
                if turn["role"] == "tool":
                    turn["content"] = "[cleared]"

        def run(task, execute):
            turns = [{"role": "user", "content": task}]
            while True:
                reply = client.chat.completions.create(model="gpt-5.4", messages=turns)
                turns.append({"role": "tool", "content": execute(reply)})
                if len(turns) % 40 == 0:
                    clear(turns)
        """,
        clean=[{"len(turns) % 40 == 0": "reply.usage.prompt_tokens > 150_000"}],
    )


def test_turns_stamped_when_they_are_stored(example):
    example(
        """
        class Chat:
            def __init__(self):
                self.log = []

            def say(self, text):
                self.log.append({"role": "user", "text": text, "at": datetime.now()})
                turns = [
                    {"role": t["role"], "content": f"[{t['at']}] {t['text']}"} for t in self.log
                ]
                reply = client.responses.create(model="gpt-5.4", instructions=RULES, input=turns)
                self.log.append(
                    {"role": "assistant", "text": reply.output_text, "at": datetime.now()}
                )
        """,
    )


def test_results_cleared_in_whole_blocks(example):
    example(
        """
        def say(history):
            edge = (len(history) // 20) * 20
            turns = [
                {**turn, "content": "[cleared]"} if index < edge - 20 else turn
                for index, turn in enumerate(history)
            ]
            return client.responses.create(model="gpt-5.4", instructions=RULES, input=turns)
        """,
    )


def test_a_name_that_a_command_sets(example):
    example("""
        class Desk:
            def __init__(self):
                self.name = "traveller"

        def main():
            desk = Desk()
            while True:
                text = input()
                if text == "/name":
                    desk.name = input()
                    continue
                system = f"You serve {desk.name}. {RULES}"
                client.responses.create(model="gpt-5.4", instructions=system, input=text)
        """)
