"""A request's model is a set of candidates, and belongs to its own backend."""

import pytest

ASK = """
    {setting}

    def ask(options, question):
        return client.responses.create(
            model={model},
            input=question,
            prompt_cache_retention="24h",  # warning[deprecated-retention]
        )
"""
DEFAULTS = {
    "a fallback": ("", 'options.get("model") or "gpt-5.6-sol"'),
    "a choice": ("", '"gpt-5.6-sol" if options.hard else "gpt-4.1"'),
    "the project's default": ('DEFAULT_MODEL = "gpt-5.6-sol"', "options.engine"),
}


@pytest.mark.parametrize(("setting", "model"), DEFAULTS.values(), ids=DEFAULTS)
def test_a_candidate(example, setting, model):
    example(ASK.format(setting=setting, model=model), clean=[{"gpt-5.6-sol": "gpt-5.4"}])


def test_a_default_in_the_projects_settings_file(example):
    example(
        ASK.format(setting="", model="options.engine"),
        files={"settings.toml": 'default_model = "gpt-5.6-sol"\n'},
        clean=[{"gpt-5.6-sol": "gpt-5.4"}, {"gpt-5.6-sol": "claude-opus-5"}],
    )


def test_the_message_says_that_a_model_is_a_default(example, project):
    example(ASK.format(setting="", model='os.getenv("ENGINE", "gpt-5.6-sol")'))
    [finding] = project.findings()
    assert "default" in finding["message"]


def test_the_api_of_anthropic_means_claude(example):
    example(
        """
        def run(engine, execute):
            turns = [{"role": "user", "content": "Begin."}]
            while True:
                reply = claude.messages.create(
                    model=engine,
                    messages=turns,  # warning[missing-breakpoint]
                )
                turns.append({"role": "assistant", "content": reply.content})
                turns.append({"role": "user", "content": execute(reply)})
        """,
        clean=[{"model=engine,": "model=engine, cache_control=EPHEMERAL,"}],
    )


@pytest.mark.parametrize("test", ['provider == "openai"', 'provider in ("openai", "azure")'])
def test_only_a_test_of_the_model_excuses_an_option(example, test):
    example(
        f"""
        def ask(provider, question):
            model, options = "gpt-5.6-sol", {{}}
            if {test}:
                options["prompt_cache_retention"] = "24h"  # warning[deprecated-retention]
            return client.responses.create(model=model, input=question, **options)
        """,
        clean=[{test: 'model.startswith("gpt-4")'}],
    )
