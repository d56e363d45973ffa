"""One fault is one finding, at the place where its value enters the prompt."""


def test_values_on_different_paths_of_one_prompt(example):
    example("""
        def ask(question, timed):
            if timed:
                lead = f"It is {datetime.now()} in the harbour."  # warning[variable-before-stable]
            else:
                lead = f"This is case {uuid.uuid4()} of the desk."
            return client.responses.create(model="gpt-5.4", instructions=lead + RULES)
        """)


def test_two_prompts_that_share_their_rules_are_two_faults(example):
    example("""
        def send(system, question):
            return client.responses.create(model="gpt-5.4", instructions=system, input=question)

        def ask(question):
            send(f"It is {datetime.now()}. {RULES}", question)  # warning[variable-before-stable]

        def check(question):
            send(f"Case {uuid.uuid4()}. {RULES}", question)  # warning[variable-before-stable]
        """)


def test_the_methods_of_one_adapter_lack_one_marker(example):
    example("""
        class Adapter:
            def chat(self, messages, tools):
                return claude.messages.create(
                    model="claude-opus-5",
                    tools=tools,
                    messages=messages,  # warning[missing-breakpoint]
                )

            def stream(self, messages, tools):
                return claude.messages.stream(model="claude-opus-5", tools=tools, messages=messages)
        """)


def test_a_list_is_blamed_where_it_is_written_out(example):
    example("""
        def recall(question):
            return [hit["text"] for hit in index.search(question)]

        def ask(question):
            notes = "; ".join(recall(question))  # warning[variable-before-stable]
            return client.responses.create(model="gpt-5.4", instructions=notes + RULES)
        """)
