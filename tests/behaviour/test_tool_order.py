"""The order of the tools, which are rendered ahead of everything else."""


def test_two_orders_in_two_functions(example):
    example(
        """
        def ask(question):
            return client.responses.create(model="gpt-5.4", tools=[FARES, BOOK], input=question)

        def retry(question):
            tools = [BOOK] + [FARES]  # warning[tools-reordered]
            return client.responses.create(model="gpt-5.4", tools=tools, input=question)
        """,
        clean=[
            {"[BOOK] + [FARES]": "[FARES] + [BOOK]"},
            {'"gpt-5.4", tools=tools': '"gpt-4.1", tools=tools'},
            {"tools=tools": 'tools=sorted(tools, key=lambda tool: tool["name"], reverse=True)'},
        ],
    )


def test_two_orders_under_the_older_name_functions(example):
    example("""
        USUAL = [FARES, BOOK]

        def by_chat(text):
            turns = [{"role": "user", "content": text}]
            return client.chat.completions.create(model="gpt-4o", messages=turns, functions=USUAL)

        def by_mail(text):
            return client.chat.completions.create(
                model="gpt-4o",
                messages=[{"role": "user", "content": text}],
                functions=[BOOK, FARES],  # warning[tools-reordered]
            )
        """)


def test_an_intersection_of_names(example):
    example(
        """
        BY_NAME = {"fares": FARES, "book": BOOK, "refund": REFUND}

        def ask(allowed, question):
            names = BY_NAME.keys() & allowed
            tools = [BY_NAME[name] for name in names]  # warning[tools-unstable-order]
            return client.responses.create(model="gpt-5.4", tools=tools, input=question)
        """,
        clean=[
            {"in names]": "in sorted(names)]"},
            {"BY_NAME.keys() & allowed": "[name for name in BY_NAME if name in set(allowed)]"},
        ],
    )


def test_a_shuffle_against_position_bias(example):
    example(
        """
        def ask(question):
            tools = [FARES, BOOK, REFUND]
            random.shuffle(tools)  # warning[tools-unstable-order]
            return client.responses.create(model="gpt-5.4", tools=tools, input=question)
        """,
        clean=[{"random.shuffle(tools)": "random.Random(0).shuffle(tools)"}],
    )


def test_definitions_read_from_a_folder(example):
    example(
        """
        def load_tools():
            found = Path("tools").glob("*.json")  # warning[tools-unstable-order]
            return [json.loads(path.read_text()) for path in found]

        TOOLS = load_tools()

        def ask(question):
            return client.responses.create(model="gpt-5.4", tools=TOOLS, input=question)
        """,
        clean=[{"in found]": "in sorted(found)]"}],
    )


def test_servers_that_answer_in_any_order(example):
    example(
        """
        async def discover(servers):
            tools = []
            for done in asyncio.as_completed(  # warning[tools-unstable-order]
                [s.list_tools() for s in servers]
            ):
                tools.extend(await done)
            return tools

        async def ask(servers, question):
            return client.responses.create(
                model="gpt-5.4", tools=await discover(servers), input=question
            )
        """,
        clean=[{"asyncio.as_completed(": "list("}],
    )


def test_a_registry_that_keeps_a_set(example):
    example(
        """
        class Registry:
            def __init__(self):
                self._names = set()
                self._specs = {}

            def register(self, spec):
                self._names.add(spec["name"])
                self._specs[spec["name"]] = spec

            def specs(self):
                return [self._specs[name] for name in self._names]  # warning[tools-unstable-order]

        registry = Registry()

        def ask(question):
            return client.responses.create(model="gpt-5.4", tools=registry.specs(), input=question)
        """,
        clean=[{"in self._names]": "in self._specs]"}],
    )


def test_a_ranking_by_the_question(example):
    example(
        """
        def ask(question):
            tools = [FARES, BOOK, REFUND]
            tools.sort(  # warning[tools-unstable-order]
                key=lambda tool: tool["name"] not in question
            )
            return client.responses.create(model="gpt-5.4", tools=tools, input=question)
        """,
        clean=[{"not in question": ""}],
    )


def test_tools_sorted_by_how_often_they_are_used(example):
    example(
        """
        from collections import Counter

        class Agent:
            def __init__(self):
                self.uses = Counter()

            def ask(self, question):
                tools = sorted(  # warning[tools-unstable-order]
                    [FARES, BOOK], key=lambda t: -self.uses[t["name"]]
                )
                reply = client.responses.create(model="gpt-5.4", tools=tools, input=question)
                self.uses[reply.output[0].name] += 1
        """,
        clean=[{'-self.uses[t["name"]]': 't["name"]'}],
    )


def test_a_set_of_functions(example):
    example(
        """
        def fares():
            return 1

        def book():
            return 2

        ENABLED = {fares, book}

        def spec(function):
            return {"type": "function", "name": function.__name__, "parameters": SCHEMA}

        def ask(question):
            tools = list(map(spec, ENABLED))  # warning[tools-unstable-order]
            return client.responses.create(model="gpt-5.4", tools=tools, input=question)
        """,
        clean=[{"{fares, book}": "(fares, book)"}],
    )


def test_the_same_tools_in_another_order_by_name(example):
    example(
        """
        BY_NAME = {tool["name"]: tool for tool in (FARES, BOOK, REFUND)}

        def send(names, question):
            tools = [BY_NAME[name] for name in names]  # warning[tools-reordered]
            return client.responses.create(model="gpt-5.4", tools=tools, input=question)

        def web(question):
            return send(["fares", "book"], question)

        def phone(question):
            return send(["book", "fares"], question)
        """,
        clean=[{"in names]": "in sorted(names)]"}],
    )


def test_a_tool_moved_to_the_front_when_it_is_wanted(example):
    example(
        """
        def ask(question, urgent):
            tools = [REFUND, FARES] if urgent else [FARES, REFUND]  # warning[tools-reordered]
            return client.responses.create(model="gpt-5.4", tools=tools, input=question)
        """,
        clean=[{"[REFUND, FARES]": "[FARES, REFUND]"}],
    )


def test_tools_that_only_share_their_names(example):
    example(
        """
        OTHER = {**BOOK}

        def by_chat(text):
            return client.responses.create(model="gpt-5.4", tools=[FARES, BOOK], input=text)

        def by_mail(text):
            tools = [OTHER, FARES]  # warning[tools-reordered]
            return client.responses.create(model="gpt-5.4", tools=tools, input=text)
        """,
        clean=[{"OTHER = {**BOOK": 'OTHER = {**BOOK, "description": "Order a novel."'}],
    )
