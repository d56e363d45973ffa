"""Shapes that are common in released applications."""


def test_only_the_latest_screenshots_are_kept(example):
    example(
        """
        class Operator:
            def __init__(self):
                self.messages = [{"role": "system", "content": RULES}]

            def forget_screenshots(self):
                seen = 0
                for turn in reversed(self.messages):
                    if turn["content"][-1]["type"] == "image_url":
                        seen += 1
                        if seen > 5:  # warning[history-rewritten]
                            turn["content"].pop()

            def step(self, screenshot):
                self.messages.append({"role": "user", "content": [screenshot]})
                self.forget_screenshots()
                return client.chat.completions.create(model="gpt-5.4", messages=self.messages)
        """,
        clean=[{"seen > 5": "seen > 5 + len(self.messages) % 10"}],
    )


def test_padding_between_turns_is_no_edit(example):
    example(
        """
        def reply(history):
            padded = [{"role": "system", "content": RULES}]
            for index, turn in enumerate(history):
                padded.append(turn)
                if turn["role"] == "tool" and index + 1 < len(history):
                    padded.append({"role": "assistant", "content": "Done."})
            return client.chat.completions.create(model="gpt-5.4", messages=padded)
        """
    )


def test_a_task_that_opens_the_system_text(example):
    example(
        """
        def work(task):
            system = f"Your task: {task}. {RULES}"  # warning[variable-before-stable]
            return client.responses.create(model="gpt-5.4", instructions=system, input="Begin.")
        """,
        clean=[{"task": "company"}],
    )


def test_two_holes_above_one_text_are_one_finding(example):
    example(
        '''
        def extract(question, passages=None):
            known = passages if passages else "none"
            prompt = f"""Known: {known}  # warning[variable-before-stable]
            Asked: {question}
            @LONG@"""
            return client.responses.create(model="gpt-5.4", input=prompt)
        '''
    )


def test_a_library_handle_is_no_user(example):
    example(
        """
        import ctypes

        def ask(question):
            user32 = ctypes.windll.user32
            system = f"The screen is {user32.GetSystemMetrics(0)} wide. {RULES}"
            return client.responses.create(model="gpt-5.4", instructions=system, input=question)
        """
    )


def test_a_window_that_is_filled_from_the_end(example):
    example(
        """
        def within_budget(history):
            kept, size = [], 0
            for turn in reversed(history):  # warning[history-rewritten]
                size += len(turn["content"])
                if size > 8000:
                    break
                kept.insert(0, turn)
            return kept

        def reply(history):
            turns = [{"role": "system", "content": RULES}, *within_budget(history)]
            return client.chat.completions.create(model="gpt-5.4", messages=turns)
        """,
        clean=[{"size > 8000": 'turn["role"] == "system"'}],
    )
