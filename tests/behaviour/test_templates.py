"""Templates, wherever they are kept. The finding points into the template."""


def test_a_template_filled_in_two_stages(example):
    example(
        """
        BASE = (
            "You work for {company}. Ticket: {{ticket}}. @LONG@"  # warning[variable-before-stable]
        )
        TEMPLATE = BASE.format(company="North Sea Lines")

        def ask(ticket):
            return client.responses.create(model="gpt-5.4", input=TEMPLATE.format(ticket=ticket))
        """,
        clean=[{"Ticket: {{ticket}}. @LONG@": "@LONG@ Ticket: {{ticket}}."}],
    )


def test_a_dict_of_templates(example):
    example(
        r"""
        PROMPTS = {
            "triage": "Mail: $mail\n@LONG@",  # warning[variable-before-stable]
            "title": "Name this: $mail",
        }
        from string import Template

        def ask(mail):
            text = Template(PROMPTS["triage"]).safe_substitute(mail=mail)
            return client.responses.create(model="gpt-5.4", input=text)
        """,
        clean=[{'PROMPTS["triage"]': 'PROMPTS["title"]'}],
    )


def test_a_markdown_file_filled_by_replace(example):
    example(
        """
        def ask(question):
            text = (Path(__file__).parent / "texts" / "desk.md").read_text(encoding="utf-8")
            text = text.replace("{{NOW}}", datetime.now().isoformat())
            return client.responses.create(model="gpt-5.4", instructions=text, input=question)
        """,
        files={
            "texts/desk.md": """
            # Desk
            Time: {{NOW}}  # warning[variable-before-stable]
            @LONG@
            """,
        },
        clean=[{"datetime.now().isoformat()": '"summer"'}],
    )


def test_a_yaml_file_of_messages(example):
    example(
        """
        import yaml

        def load(name):
            with open(f"prompts/{name}.yaml") as file:
                return yaml.safe_load(file)

        def ask(question):
            spec = load("desk")
            values = {"question": question, "now": datetime.now()}
            messages = [
                {
                    "role": turn["role"], "content": turn["text"].format(**values)
                } for turn in spec["turns"]
            ]
            return client.chat.completions.create(model=spec["model"], messages=messages)
        """,
        files={
            "prompts/desk.yaml": """
            model: gpt-5.4
            turns:
              - role: system
                text: |
                  It is {now}.  # warning[variable-before-stable]
                  @LONG@
              - role: user
                text: "{question}"
            """,
        },
        clean=[{"It is {now}.": "It is summer."}],
    )


def test_a_toml_file(example):
    example(
        """
        import tomllib
        with open("texts.toml", "rb") as file:
            TEXTS = tomllib.load(file)

        def ask(review):
            text = TEXTS["grade"]["user"] % {"review": review}
            return client.responses.create(model="gpt-5.4", input=text)
        """,
        files={
            "texts.toml": '''
            [grade]
            user = """
            Review: %(review)s  # warning[variable-before-stable]
            @LONG@
            """
            ''',
        },
        clean=[{"Review: %(review)s": "", '@LONG@\n"""': '@LONG@ %(review)s"""'}],
    )


def test_jinja_with_inheritance_and_an_include(example):
    example(
        """
        from jinja2 import Environment, FileSystemLoader
        ENV = Environment(loader=FileSystemLoader(Path(__file__).parent / "views"))

        def ask(question):
            text = ENV.get_template("desk.j2").render(now=datetime.now(), timed=True)
            return client.responses.create(model="gpt-5.4", instructions=text, input=question)
        """,
        files={
            "views/base.j2": """
            {% block head %}{% endblock %}
            @LONG@
            {% block foot %}{% endblock %}
            """,
            "views/desk.j2": """
            {% extends "base.j2" %}
            {% block head %}{% if timed %}{% include "clock.j2" %}{% endif %}{% endblock %}
            """,
            "views/clock.j2": """
            It is {{ now.strftime("%H:%M") }}.  # warning[variable-before-stable]
            """,
        },
        clean=[{"timed=True": "timed=False"}, {"{% block head %}{% if": "{% block foot %}{% if"}],
    )


def test_a_jinja_loop_over_search_results(example):
    example(
        '''
        import jinja2
        PAGE = jinja2.Template("""
        {% for hit in hits %}  # warning[variable-before-stable]
        - {{ hit.title }}
        {% endfor %}
        @LONG@
        """)

        def ask(index, question):
            text = PAGE.render(hits=index.search(question))
            return client.responses.create(model="gpt-5.4", instructions=text, input=question)
        ''',
        clean=[{"index.search(question)": '[{"title": "Fares"}]'}],
    )


def test_a_clock_among_the_globals_of_a_jinja_environment(example):
    example(
        """
        from jinja2 import Environment, PackageLoader
        ENV = Environment(loader=PackageLoader("desk"))
        ENV.globals["now"] = datetime.now

        def ask(question):
            text = ENV.get_template("system.jinja").render()
            return client.responses.create(model="gpt-5.4", instructions=text, input=question)
        """,
        files={
            "desk/templates/system.jinja": """
            It is {{ now() }}.  # warning[variable-before-stable]
            @LONG@
            """,
        },
        clean=[{"It is {{ now() }}.": ""}],
    )


def test_a_loader_out_of_sight_that_takes_a_name(example):
    example(
        """
        from toolkit import render_prompt

        def judge(llm, answer):
            return llm.complete(render_prompt("judge", answer=answer, now=time.time()))
        """,
        files={
            "prompts/judge.md": """
            Graded at {{ now }}.  # warning[variable-before-stable]
            @LONG@
            {{ answer }}
            """,
        },
        clean=[{"Graded at {{ now }}.": ""}],
    )


def test_a_loader_class_with_a_cache(example):
    example(
        """
        class Library:
            def __init__(self, folder):
                self.folder = Path(folder)
                self._texts = {}

            def get(self, name, **values):
                if name not in self._texts:
                    self._texts[name] = (self.folder / f"{name}.txt").read_text()
                return self._texts[name].format(**values)

        LIBRARY = Library("texts")

        def ask(question):
            return client.responses.create(
                model="gpt-5.4", input=LIBRARY.get("desk", question=question)
            )
        """,
        files={
            "texts/desk.txt": """
            Question: {question}  # warning[variable-before-stable]
            @LONG@
            """,
        },
        clean=[{"Question: {question}": "", "@LONG@\n": "@LONG@ {question}\n"}],
    )


def test_a_dedented_template_with_no_call_in_sight(example):
    example(
        '''
        import textwrap

        def build_prompt(question):
            return textwrap.dedent(f"""
                You are a careful clerk.
                The passenger asks: {question}  # warning[variable-before-stable]
                @LONG@
            """)
        ''',
        clean=[{"The passenger asks: {question}": ""}],
    )


def test_a_text_whose_short_opening_speaks_to_a_model(example):
    example(
        """
        def build():
            return f"You are a clerk. {datetime.now()} @LONG@"  # warning[variable-before-stable]
        """,
        clean=[{"You are a clerk.": "Notice of"}, {"{datetime.now()}": ""}],
    )


def test_pages_queries_and_mails_are_no_prompts(example):
    example(
        """
        def page(query):
            return f"<html><body><h1>{query}</h1><p>@LONG@</p></body></html>"

        def report(cursor, user_id):
            cursor.execute(f"SELECT {user_id}, '@LONG@' FROM bookings")

        def mail(smtp, user_name):
            body = f"Dear {user_name}, you are a valued passenger. Sent {datetime.now()}. @LONG@"
            smtp.send_message(body)

        def terms(customer):
            return f"Issued {datetime.now()} to {customer.name}. @LONG@"
        """,
    )


def test_a_rendered_web_page_is_no_prompt(example):
    example(
        """
        from flask import render_template, request

        def search():
            return render_template("results.html", query=request.args["q"], now=datetime.now())
        """,
        files={
            "templates/results.html": """
            {% block body %}<p>{{ now }} {{ query }}: you are a guest here. @LONG@</p>{% endblock %}
            """,
        },
    )


def test_a_text_message_through_another_messages_api(example):
    example(
        """
        def notify(twilio, number):
            twilio.messages.create(to=number, body=f"{datetime.now()} {RULES}")
        """,
    )
