"""Text whose order is not fixed."""


def test_examples_drawn_at_random(example):
    example(
        r"""
        EXAMPLES = ["One way to Hoek.", "Return to Harwich.", "A cabin for two.", "Dog on board."]

        def ask(question):
            shots = "\n".join(random.sample(EXAMPLES, 3))  # warning[unordered-content]
            return client.responses.create(
                model="gpt-5.4", instructions=shots + RULES, input=question
            )
        """,
        clean=[
            {"random.sample(EXAMPLES, 3)": "EXAMPLES[:3]"},
            {"random.sample(EXAMPLES, 3)": "random.Random(7).sample(EXAMPLES, 3)"},
        ],
    )


def test_a_set_of_names_in_the_system_text(example):
    example(
        """
        PORTS = {"Hoek", "Harwich", "Hull"}

        def ask(question):
            text = f"Ports: {', '.join(PORTS)}. {RULES}"  # warning[unordered-content]
            return client.responses.create(model="gpt-5.4", instructions=text, input=question)
        """,
        clean=[
            {"join(PORTS)": "join(sorted(PORTS))"},
            {'{"Hoek", "Harwich", "Hull"}': '{"Hoek": 1, "Harwich": 2}'},
            {"{', '.join(PORTS)}": "{len(PORTS)}"},
        ],
    )


def test_a_folder_listing_in_the_system_text(example):
    example(
        r"""
        def skills():
            parts = []
            for name in os.listdir("skills"):  # warning[unordered-content]
                with open(os.path.join("skills", name)) as file:
                    parts.append(file.read())
            return "\n".join(parts)

        def ask(question):
            return client.responses.create(
                model="gpt-5.4", instructions=skills() + RULES, input=question
            )
        """,
        clean=[
            {'os.listdir("skills")': 'sorted(os.listdir("skills"))'},
            {'return "\\n".join(parts)': 'parts.sort()\n    return "\\n".join(parts)'},
        ],
    )


def test_sections_in_the_order_of_completion(example):
    example(
        r"""
        from concurrent.futures import ThreadPoolExecutor, as_completed

        def ask(loaders, question):
            with ThreadPoolExecutor() as pool:
                jobs = [pool.submit(load) for load in loaders]
                sections = [
                    job.result() for job in as_completed(jobs)  # warning[unordered-content]
                ]
            text = "\n".join([*sections, RULES])
            return client.responses.create(model="gpt-5.4", instructions=text, input=question)
        """,
        clean=[{"in as_completed(jobs)": "in jobs"}],
    )


def test_json_without_sorted_keys(example):
    example(
        """
        FLEET = {"b": 2, "a": 1}

        def ask(question):
            text = json.dumps(FLEET) + RULES
            return client.responses.create(model="gpt-5.4", instructions=text, input=question)
        """,
    )
