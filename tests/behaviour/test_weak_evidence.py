"""What once passed for evidence in real applications, and is none."""

PARAGRAPHS = "Answer in the passenger's own language, and keep it short. " * 30


def test_a_member_picked_from_a_list_of_turns(example):
    example("""
        def split(turns):
            for index, turn in enumerate(load_order()):
                return turns.pop(index)

        def ask(question):
            turns = [{"role": "system", "content": "Be brief."}]
            turns.append({"role": "user", "content": question})
            first = split(turns)
            return client.responses.create(
                model="gpt-5.4", instructions=f"{first['content']} {RULES}", input=turns
            )
        """)


def test_blocks_that_are_sorted_by_an_unknown_key(example):
    example("""
        def ask(question):
            blocks = [{"type": "text", "text": RULES}, {"type": "text", "text": question}]
            blocks.sort(key=priority_of)
            turns = [{"role": "user", "content": blocks}]
            return client.chat.completions.create(model="gpt-5.4", messages=turns)
        """)


def test_a_file_in_a_temporary_folder(example):
    example("""
        import tempfile

        def ask(question):
            notes = (Path(tempfile.mkdtemp()) / "notes.txt").read_text()
            return client.responses.create(model="gpt-5.4", instructions=notes + RULES)
        """)


def test_the_tail_of_a_history_behind_a_new_head(example):
    example("""
        def ask(messages):
            if len(messages) > 8:
                head = {"role": "system", "content": RULES}
                turns = [head] + messages[1:]
                return client.chat.completions.create(model="gpt-5.4", messages=turns)
        """)


def test_a_helper_says_when_to_compact(example):
    example(
        """
        def is_long(count, limit=50):
            return count >= limit

        class Chat:
            def __init__(self):
                self.turns = []

            def say(self, text):
                self.turns.append({"role": "user", "content": text})
                if is_long(len(self.turns), 10):
                    self.turns = self.turns[-10:]  # warning[history-rewritten]
                return client.chat.completions.create(model="gpt-5.4", messages=self.turns)
        """,
        clean=[{"len(self.turns), 10)": "len(self.turns))"}],
    )


def test_turns_that_fill_a_budget(example):
    example(
        """
        def trimmed(messages, limit=80_000):
            if sum(len(each["content"]) for each in messages) <= limit:
                return messages
            kept, size = [], 0
            for each in reversed(messages):  # warning[history-rewritten]
                size += len(each["content"])
                if size > limit:
                    break
                kept.insert(0, each)
            return kept

        def ask(messages):
            return client.chat.completions.create(model="gpt-5.4", messages=trimmed(messages))
        """,
        clean=[{"size > limit": "size > 20_000"}],
    )


def test_a_compaction_that_summarises_the_older_part(example):
    example("""
        class Chat:
            def __init__(self):
                self.turns = []

            def shorten(self):
                start = max(2, len(self.turns) - 6)
                self.summary = digest(self.turns[2:start])
                self.turns = [self.turns[0], *self.turns[-6:]]

            def say(self, text):
                self.turns.append({"role": "user", "content": text})
                self.shorten()
                return client.chat.completions.create(model="gpt-5.4", messages=self.turns)
        """)


def test_a_marker_on_a_copy_of_the_newest_turn(example):
    example("""
        class Chat:
            def __init__(self):
                self.turns = []

            def say(self, text):
                self.turns.append({"role": "user", "content": text})
                sent = []
                for index, turn in enumerate(self.turns):
                    if index == len(self.turns) - 1:
                        text = turn["content"]
                        block = {"type": "text", "text": text, "cache_control": EPHEMERAL}
                        sent.append({"role": "user", "content": [block]})
                    else:
                        sent.append(turn)
                claude.messages.create(model="claude-opus-5", system=RULES, messages=sent)
        """)


def test_a_message_is_of_its_own_class_only(example):
    example("""
        from turns import SystemMessage, UserMessage

        def send(turns):
            system = [each["content"] for each in turns if isinstance(each, SystemMessage)]
            return client.responses.create(
                model="gpt-5.4", instructions="".join(system), input=turns[-1]["content"]
            )

        def ask(question):
            return send([UserMessage(content=question), SystemMessage(content=RULES)])
        """)


def test_a_short_stretch_behind_a_users_material_is_a_note(example):
    example(f"""
        def ask(question):
            turn = f"{{question}} {PARAGRAPHS}"  # note[variable-before-stable]
            return client.responses.create(model="gpt-5.4", instructions=RULES, input=turn)
        """)


def test_a_folders_order_with_little_behind_it_is_a_note(example):
    example("""
        def ask(messages):
            names = ", ".join(os.listdir("ports"))  # note[unordered-content]
            turns = [{"role": "system", "content": f"{RULES} Ports: {names}"}, *messages]
            return client.chat.completions.create(model="gpt-5.4", messages=turns)
        """)


def test_a_prompt_for_an_agents_command_line(example):
    example(
        files={
            "hunt.py": """
                import subprocess, time

                def hunt():
                    prompt = f"You are a reviewer. It is {time.ctime()}. @LONG@"
                    return subprocess.run(["agent", "-p"], input=prompt)
                """
        }
    )


def test_a_database_is_no_agent(example):
    example(
        files={
            "step.py": """
                import openai

                class Step:
                    def execute(self, lead):
                        openai.responses.create(model="gpt-5.4", instructions=f"{lead} @LONG@")
                """,
            "store.py": """
                import sqlite3, time

                def stamp(connection):
                    connection.execute(f"UPDATE runs SET at = '{time.ctime()}'")
                """,
        }
    )


def test_a_constructor_that_copies_from_its_own_class(example):
    example("""
        class Desk:
            def __init__(self, parent: "Desk"):
                self.lead = parent.lead

            def ask(self, question):
                return client.responses.create(model="gpt-5.4", instructions=self.lead)
        """)


def test_a_loop_that_resumes_with_the_same_schema(example):
    example("""
        def ask(messages, schema):
            request = {"model": "gpt-5.4", "messages": messages, "response_format": schema}
            while True:
                reply = client.chat.completions.create(**request)
                turn = {"role": "assistant", "content": reply.choices[0].message.content}
                request = {**request, "messages": [*request["messages"], turn]}
        """)
