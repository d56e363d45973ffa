from base import Assistant


class Clerk(Assistant):
    duty = "sell tickets"

    def __init__(self, port):
        super().__init__(model="gpt-5.4")
        self.port = port

    def sections(self):
        return [*super().sections(), f"You work in {self.port.title()}."]


def ask(question):
    return Clerk("north harbour").answer(question)
