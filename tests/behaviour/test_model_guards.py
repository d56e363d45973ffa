"""Options that depend on the model, and the ways in which code names and tests it."""


def test_a_model_that_a_subclass_sets(example):
    example(
        """
        class Base:
            model = "gpt-5.4"

            def ask(self, question):
                return client.responses.create(
                    model=self.model,
                    input=question,
                    prompt_cache_retention="24h",  # warning[deprecated-retention]
                )

        class Newer(Base):
            model = "gpt-5.6-sol"

        def main():
            Newer().ask(input())
        """,
        clean=[{'"gpt-5.6-sol"': '"gpt-5.2"'}],
    )


def test_the_default_of_an_environment_variable(example):
    example(
        """
        MODEL = os.getenv("MODEL", "gpt-5.6-terra")
        OPTIONS = {"prompt_cache_retention": "24h"}  # warning[deprecated-retention]

        def ask(question):
            return client.responses.create(model=MODEL, input=question, **OPTIONS)
        """,
        clean=[{"gpt-5.6-terra": "gpt-5.4"}, {', "gpt-5.6-terra"': ""}],
    )


def test_a_partial_and_an_alias(example):
    example(
        """
        create = client.responses.create
        send = functools.partial(create, model="gpt-6-sol")

        def ask(question):
            return send(
                input=question, prompt_cache_retention="24h"  # warning[deprecated-retention]
            )
        """,
        clean=[{"gpt-6-sol": "gpt-5.1"}],
    )


def test_extra_body_that_is_built_step_by_step(example):
    example(
        """
        def ask(question, **overrides):
            kwargs = dict(model="gpt-5.6-sol", input=question)
            extra = kwargs.setdefault("extra_body", {})
            extra["prompt_cache_retention"] = "in_memory"  # error[deprecated-retention]
            kwargs.update(overrides)
            return client.responses.create(**kwargs)
        """,
        clean=[{"kwargs.update(overrides)": 'extra.pop("prompt_cache_retention")'}],
    )


def test_settings_in_a_dataclass(example):
    example(
        """
        from dataclasses import asdict

        @dataclass(frozen=True)
        class Options:
            model: str = "gpt-5.5"
            prompt_cache_retention: str = "in_memory"  # error[unsupported-retention]

        def ask(question):
            return client.responses.create(input=question, **asdict(Options()))
        """,
        clean=[{'"in_memory"': '"24h"'}],
    )


def test_settings_in_a_yaml_file(example):
    example(
        """
        import yaml
        SETTINGS = yaml.safe_load((Path(__file__).parent / "llm.yaml").read_text())

        def ask(question):
            return client.responses.create(input=question, **SETTINGS["openai"])
        """,
        files={
            "llm.yaml": """
            openai:
              model: gpt-5.6-luna
              prompt_cache_retention: 24h  # warning[deprecated-retention]
            """,
        },
        clean=[{"gpt-5.6-luna": "gpt-5.4"}],
    )


def test_a_guard_by_prefix(example):
    example(
        """
        def ask(model, question):
            kwargs = {"model": model, "input": question}
            if model.startswith(("gpt-5", "gpt-4.1")):
                kwargs["prompt_cache_retention"] = "24h"  # warning[deprecated-retention]
            return client.responses.create(**kwargs)

        def both(question):
            return ask("gpt-5.4", question), ask("gpt-5.6-sol", question)
        """,
        clean=[
            {'"gpt-5", "gpt-4.1"': '"gpt-5.4", "gpt-4.1"'},
            {'model.startswith(("gpt-5", "gpt-4.1"))': 'model in {"gpt-5.4", "gpt-5.2"}'},
            {
                'model.startswith(("gpt-5", "gpt-4.1"))': (
                    'not re.match(r"gpt-(5\\.[6-9]|[6-9])", model)'
                ),
            },
            {'model.startswith(("gpt-5", "gpt-4.1"))': "vendor.keeps_for_a_day(model)"},
        ],
    )


def test_a_guard_by_version_tuple(example):
    example(
        r"""
        def version(model):
            found = re.search(r"gpt-(\d+)(?:\.(\d+))?", model)
            return (int(found.group(1)), int(found.group(2) or 0)) if found else (0, 0)

        def cache_options(model):
            if version(model) >= (5, 5):
                return {"prompt_cache_options": {"ttl": "30m"}}  # error[unsupported-cache-option]
            return {"prompt_cache_retention": "24h"}

        def ask(question):
            for model in ["gpt-5.5", "gpt-5.6-sol", "gpt-6-sol"]:
                client.responses.create(model=model, input=question, **cache_options(model))
        """,
        clean=[{"(5, 5)": "(5, 6)"}],
    )


def test_a_guard_by_split_version(example):
    example(
        """
        def is_new(model):
            number = model.removeprefix("gpt-").split("-")[0]
            return tuple(map(int, number.split("."))) >= (5, 7)

        def ask(question, model="gpt-5.6-sol"):
            keep = None if is_new(model) else "24h"
            return client.responses.create(
                model=model,
                input=question,
                prompt_cache_retention=keep,  # warning[deprecated-retention]
            )
        """,
        clean=[{"(5, 7)": "(5, 6)"}],
    )


def test_a_table_of_capabilities(example):
    example(
        """
        MODELS = {
            "fast": {"name": "gpt-5.4", "breakpoints": True},
            "best": {"name": "gpt-5.6-sol", "breakpoints": True},
        }

        def ask(tier, question):
            spec = MODELS[tier]
            kwargs = {}
            if spec["breakpoints"]:
                kwargs["prompt_cache_options"] = {"ttl": "30m"}  # error[unsupported-cache-option]
            return client.responses.create(model=spec["name"], input=question, **kwargs)
        """,
        clean=[{'"gpt-5.4", "breakpoints": True': '"gpt-5.4", "breakpoints": False'}],
    )


def test_an_azure_deployment_that_spells_its_version(example):
    example(
        """
        from openai import AzureOpenAI
        azure = AzureOpenAI(api_version="preview")

        def ask(question):
            return azure.responses.create(
                model="prod-gpt-5.6-eu",
                input=question,
                prompt_cache_retention="24h",  # warning[deprecated-retention]
            )
        """,
        clean=[{"prod-gpt-5.6-eu": "desk-prod"}],
    )


def test_options_removed_for_a_fallback(example):
    example(
        """
        def ask(question):
            kwargs = {
                "model": "gpt-5.6-sol", "input": question, "prompt_cache_options": {"ttl": "30m"}
            }
            try:
                return client.responses.create(**kwargs)
            except TimeoutError:
                older = {
                    key: value for key, value in kwargs.items() if key != "prompt_cache_options"
                }
                return client.responses.create(**older | {"model": "gpt-4.1"})
        """,
    )


def test_options_that_a_match_on_the_model_picks(example):
    example(
        """
        def options(model):
            match model.split("-")[1]:
                case "5.6" | "6":
                    return {"prompt_cache_options": {"ttl": "30m"}}
                case "5.4":
                    return {"prompt_cache_retention": "24h"}
                case _:
                    return {}

        def ask(question):
            for model in ("gpt-5.4", "gpt-5-mini", "gpt-6-sol"):
                client.responses.create(model=model, input=question, **options(model))
        """,
    )


def test_a_server_with_values_of_its_own(example):
    example(
        """
        local = OpenAI(base_url="http://localhost:8000/v1")

        def ask(question):
            return local.responses.create(
                model="qwen3", input=question, prompt_cache_retention="1h"
            )
        """,
    )


def test_options_kept_apart_by_a_capability_object(example):
    example(
        """
        @dataclass(frozen=True)
        class Family:
            prefix: str
            breakpoints: bool

        FAMILIES = [Family("gpt-5.6", True), Family("gpt-5.4", False)]

        def family(model):
            return next(each for each in FAMILIES if model.startswith(each.prefix))

        def ask(question):
            for model in ("gpt-5.4", "gpt-5.6-sol"):
                if family(model).breakpoints:
                    extra = {"prompt_cache_options": {"ttl": "30m"}}
                else:
                    extra = {"prompt_cache_retention": "24h"}
                client.responses.create(model=model, input=question, **extra)
        """,
    )
