"""Histories that are cut back rarely, which keeps their cache in between."""


def test_a_window_whose_start_moves_in_blocks(example):
    example(
        """
        def say(history, text):
            start = max(0, len(history) - 20)
            turns = [
                *history[start:], {"role": "user", "content": text}  # warning[history-rewritten]
            ]
            return client.responses.create(model="gpt-5.4", instructions=RULES, input=turns)
        """,
        clean=[
            {"max(0, len(history) - 20)": "max(0, len(history) - 20) // 10 * 10"},
            {"max(0, len(history) - 20)": "max(0, len(history) - 20 - len(history) % 10)"},
        ],
    )


def test_a_history_cut_back_when_the_usage_is_high(example):
    example(
        """
        def main():
            turns = []
            while True:
                turns.append({"role": "user", "content": input()})
                reply = client.responses.create(model="gpt-5.4", instructions=RULES, input=turns)
                turns += reply.output
                if reply.usage.input_tokens > 100_000:
                    turns = turns[-10:]
        """,
        clean=[{"reply.usage.input_tokens > 100_000": "len(turns) % 50 == 0"}],
    )


def test_a_history_cut_back_by_a_command(example):
    example(
        """
        class Chat:
            def __init__(self):
                self.turns = []

            def compact(self, summary):
                self.turns = [{"role": "user", "content": summary}, *self.turns[-8:]]

            def say(self, text):
                if len(self.turns) > 80:
                    self.compact("Earlier turns are gone.")
                self.turns.append({"role": "user", "content": text})
                reply = client.responses.create(
                    model="gpt-5.4", instructions=RULES, input=self.turns
                )
                self.turns.extend(reply.output)
        """,
    )


def test_a_block_dropped_from_the_front(example):
    example(
        """
        MOST, BLOCK = 40, 20

        def say(history):
            dropped = (max(len(history) - MOST, 0) // BLOCK) * BLOCK
            return client.responses.create(
                model="gpt-5.4", instructions=RULES, input=history[dropped:]
            )
        """,
    )


def test_a_block_popped_in_a_counted_loop(example):
    example(
        """
        def say(history):
            if len(history) > 40:
                for _ in range(20):
                    history.pop(0)
            return client.responses.create(model="gpt-5.4", instructions=RULES, input=history)
        """,
    )


def test_a_window_whose_start_is_stored(example):
    example(
        """
        class Chat:
            def __init__(self):
                self.turns, self.start = [], 0

            def say(self, text):
                self.turns.append({"role": "user", "content": text})
                if len(self.turns) - self.start > 40:
                    self.start = len(self.turns) - 10
                sent = self.turns[self.start :]
                reply = client.responses.create(model="gpt-5.4", instructions=RULES, input=sent)
                self.turns.extend(reply.output)
        """,
    )


def test_a_window_that_is_halved(example):
    example(
        """
        class Chat:
            def __init__(self, limit):
                self.turns, self.limit = [], limit

            def say(self, text):
                self.turns.append({"role": "user", "content": text})
                if len(self.turns) > self.limit:
                    del self.turns[: len(self.turns) - self.limit // 2]
                reply = client.responses.create(model="gpt-5.4", input=self.turns)
                self.turns.extend(reply.output)
        """,
    )


def test_a_deque_that_is_emptied_in_blocks(example):
    example(
        """
        from collections import deque

        class Chat:
            def __init__(self):
                self.turns = deque()

            def say(self, text):
                self.turns.append({"role": "user", "content": text})
                if len(self.turns) >= 40:
                    while len(self.turns) > 20:
                        self.turns.popleft()
                reply = client.responses.create(
                    model="gpt-5.4", instructions=RULES, input=list(self.turns)
                )
                self.turns.extend(reply.output)
        """,
    )
