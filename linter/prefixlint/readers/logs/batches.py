"""Gives each request of a Batch the reply that its output file has for it."""

from collections import defaultdict, deque
from collections.abc import Iterator

from prefixlint.readers.logs.entries import Reply
from prefixlint.readers.logs.streaming import Answered, Line, Problem, Raw


class Answers:
    """Where batches use the same ids, the first output goes with the first input, and so on."""

    def __init__(self) -> None:
        self._waiting: defaultdict[str, deque[Answered]] = defaultdict(deque)

    def add(self, answer: Answered) -> None:
        self._waiting[answer.batch_id].append(answer)

    def take(self, batch_id: str) -> Reply | None:
        waiting = self._waiting.get(batch_id)
        return waiting.popleft().reply if waiting else None

    def left_over(self) -> Iterator[Problem]:
        left = [answer.origin for waiting in self._waiting.values() for answer in waiting]
        if left:
            others = f", as for {len(left) - 1:,} more" if len(left) > 1 else ""
            cause = f"this is a Batch's output and its request was not found{others}"
            yield Problem(min(left), f"{cause}; give the input and the output as files")


def with_reply(line: Line, reply: Reply | None) -> Line:
    if reply is None or not isinstance(line, Raw):
        return line
    time = reply.time if line.envelope.time is None else line.envelope.time
    return line._replace(envelope=line.envelope._replace(time=time, reply=reply))
