"""What changes inside the definition of a tool."""


def test_a_clock_in_a_description(example):
    example(
        """
        def tools():
            about = f"Find sailings. It is now {datetime.now()}."  # warning[tool-definition-varies]
            return [{"type": "function", "function": {"name": "sailings", "description": about}}]

        def ask(messages):
            return client.chat.completions.create(model="gpt-5.4", tools=tools(), messages=messages)
        """,
        clean=[{"It is now {datetime.now()}.": ""}],
    )


def test_an_enum_taken_from_a_set(example):
    example(
        """
        PORTS = frozenset(["Hoek", "Hull", "Harwich"])
        PORT = {"type": "string", "enum": list(PORTS)}  # warning[tool-definition-varies]
        TOOL = {
            "name": "sailings", "input_schema": {"type": "object", "properties": {"port": PORT}}
        }

        def ask(question):
            turns = [{"role": "user", "content": question}]
            return claude.messages.create(
                model="claude-opus-5", max_tokens=9, tools=[TOOL], messages=turns
            )
        """,
        clean=[{"list(PORTS)": "sorted(PORTS)"}],
    )


def test_a_folder_for_each_run_in_a_description(example):
    example(
        """
        import tempfile

        def ask(question):
            folder = tempfile.mkdtemp()
            shell = {**BOOK, "description": f"Run in {folder}."}  # warning[tool-definition-varies]
            return client.responses.create(model="gpt-5.4", tools=[shell], input=question)
        """,
        clean=[{"tempfile.mkdtemp()": '"/srv/run"'}],
    )


def test_required_fields_from_a_difference_of_sets(example):
    example(
        """
        FIELDS = {"port": {}, "day": {}, "cabin": {}}

        def ask(question):
            required = list(set(FIELDS) - {"cabin"})  # warning[tool-definition-varies]
            tool = {**BOOK, "parameters": {"properties": FIELDS, "required": required}}
            return client.responses.create(model="gpt-5.4", tools=[tool], input=question)
        """,
        clean=[{"list(set(": "sorted(set("}],
    )


def test_the_name_of_the_user_in_a_description(example):
    example(
        """
        def ask(user_name, question):
            tool = {
                **BOOK, "description": f"Book for {user_name}."  # warning[tool-definition-varies]
            }
            return client.responses.create(model="gpt-5.4", tools=[tool], input=question)
        """,
    )


def test_an_enum_of_live_ids(example):
    example(
        """
        def ask(db, question):
            ids = [row[0] for row in db.execute(  # warning[tool-definition-varies]
                "SELECT id FROM open_orders WHERE words MATCH ?", [question]
            )]
            shape = {"type": "object", "properties": {"id": {"enum": ids}}}
            return client.responses.create(
                model="gpt-5.4", tools=[{**BOOK, "parameters": shape}], input=question
            )
        """,
        clean=[{' WHERE words MATCH ?", [question]': '"'}],
    )


def test_fields_that_a_set_adds_or_removes(example):
    example(
        """
        def ask(question):
            fields = {"deck": SCHEMA, "seat": SCHEMA, "port": SCHEMA}
            for name in {"cabin", "berth"}:  # warning[tool-definition-varies]
                fields[name] = SCHEMA
            tool = {"type": "function", "name": "book", "parameters": {"properties": fields}}
            client.responses.create(model="gpt-5.4", input=RULES + question, tools=[tool])
        """,
        clean=[{"fields[name] = SCHEMA": "fields.pop(name)", '"cabin", "berth"': '"deck", "seat"'}],
    )
