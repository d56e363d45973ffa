"""Personal data in the cache key, and secrets in the key or the prompt."""


def test_an_email_through_a_helper(example):
    example(
        """
        def key_for(account):
            return f"desk:{account.email.lower()}"  # error[pii-in-cache-key]

        def ask(account, question):
            return client.responses.create(
                model="gpt-5.4", input=question, prompt_cache_key=key_for(account)
            )
        """,
        clean=[
            {"account.email.lower()": "account.id"},
            {"account.email.lower()": "hashlib.sha256(account.email.encode()).hexdigest()[:16]"},
            {"account.email.lower()": "account.email.split('@')[1]"},
            {"account.email.lower()": "account.email_verified"},
        ],
    )


def test_an_encoded_phone_number(example):
    example(
        """
        import base64

        def ask(cliente, question):
            key = base64.urlsafe_b64encode(cliente["telefone"].encode()).decode()
            return client.responses.create(
                model="gpt-5.4", input=question, prompt_cache_key=key  # error[pii-in-cache-key]
            )
        """,
        clean=[{'"telefone"': '"plano"'}],
    )


def test_the_address_of_the_caller(example):
    example(
        """
        def ask(request, question):
            key = "-".join(["desk", request.client.host])  # error[pii-in-cache-key]
            return client.responses.create(model="gpt-5.4", input=question, prompt_cache_key=key)
        """,
        clean=[{"request.client.host": "request.url.path"}],
    )


def test_a_credential_in_the_prompt(example):
    example(
        """
        def ask(question):
            text = f"{RULES} Use {os.environ['BILLING_API_KEY']}."  # error[secret-in-prefix]
            return client.responses.create(model="gpt-5.4", instructions=text, input=question)
        """,
        clean=[{"BILLING_API_KEY": "BILLING_URL"}],
    )


def test_a_credential_as_the_key(example):
    example(
        """
        def ask(settings, question):
            key = f"desk-{settings.api_key}"  # error[secret-in-prefix]
            return client.responses.create(model="gpt-5.4", input=question, prompt_cache_key=key)
        """,
        clean=[
            {"settings.api_key": "hashlib.md5(settings.api_key.encode()).hexdigest()"},
            {"settings.api_key": "settings.max_tokens"},
        ],
    )


def test_a_pseudonym_from_an_address(example):
    example(
        """
        import hmac

        def ask(email, question):
            secret = os.environ["KEY_SECRET"].encode()
            key = hmac.new(secret, email.encode(), "sha256").hexdigest()[:32]
            return client.responses.create(
                model="gpt-5.4", input=question, prompt_cache_key=key, safety_identifier=email
            )
        """,
    )


def test_an_id_looked_up_by_an_address(example):
    example(
        """
        def ask(users, email, question):
            key = f"user-{users.by_email(email).id}"
            return client.responses.create(model="gpt-5.4", input=question, prompt_cache_key=key)
        """,
    )


def test_only_whether_a_credential_is_set(example):
    example(
        """
        def ask(question):
            token = os.getenv("BILLING_TOKEN")
            text = f"{RULES} Billing is {'on' if token else 'off'}: {bool(token)}."
            return client.responses.create(model="gpt-5.4", instructions=text, input=question)
        """,
    )
