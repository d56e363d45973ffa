"""How often the cache key changes, and how long it is."""


def test_a_key_with_a_clock(example):
    example(
        """
        def ask(question):
            key = "desk-%d" % int(time.time())  # warning[volatile-cache-key]
            return client.responses.create(model="gpt-5.4", input=question, prompt_cache_key=key)
        """,
        clean=[
            {"int(time.time())": "date.today().toordinal()"},
            {"int(time.time())": "int(time.time() // 3600)"},
            {"int(time.time())": "random.randrange(4)"},
        ],
    )


def test_a_key_for_each_session(example):
    example(
        """
        class Chat:
            def __init__(self, session_id=None):
                self.key = session_id or str(uuid.uuid4())

            def say(self, text):
                return client.responses.create(
                    model="gpt-5.4", input=text, prompt_cache_key=self.key
                )
        """,
    )


def test_a_key_made_anew_by_a_property(example):
    example(
        """
        class Chat:
            @property
            def key(self):
                return f"chat-{uuid.uuid4().hex[:8]}"  # warning[volatile-cache-key]

            def say(self, text):
                return client.responses.create(
                    model="gpt-5.4", input=text, prompt_cache_key=self.key
                )
        """,
        clean=[{"@property": "@functools.cached_property"}],
    )


def test_a_key_that_is_a_digest_of_the_whole_prompt(example):
    example(
        """
        def say(text):
            history = [{"role": "system", "content": RULES}, {"role": "user", "content": text}]
            key = hashlib.sha256(json.dumps(history).encode()).hexdigest()
            return client.responses.create(
                model="gpt-5.4", input=history, prompt_cache_key=key  # warning[volatile-cache-key]
            )
        """,
        clean=[
            {"json.dumps(history)": "json.dumps(history[0])"},
            {"json.dumps(history)": "json.dumps(history[:1])"},
            {"json.dumps(history)": "RULES"},
        ],
    )


def test_a_key_that_is_the_id_of_the_request(example):
    example(
        """
        def ask(request_id, question):
            return client.responses.create(
                model="gpt-5.4",
                input=question,
                prompt_cache_key=request_id,  # warning[volatile-cache-key]
            )
        """,
        clean=[{"request_id": "tenant_id"}],
    )


def test_a_digest_with_a_prefix_is_too_long(example):
    example(
        """
        def ask(tenant, question):
            key = "desk:" + hashlib.sha256(tenant.encode()).hexdigest()
            return client.responses.create(
                model="gpt-5.4", input=question, prompt_cache_key=key  # error[invalid-cache-option]
            )
        """,
        clean=[{"hexdigest()": "hexdigest()[:32]"}, {'"desk:" +': ""}, {"sha256": "md5"}],
    )


def test_a_key_that_holds_the_number_of_the_turn(example):
    example(
        """
        class Chat:
            def __init__(self, ref):
                self.ref, self.turns = ref, []

            def say(self, text):
                self.turns.append({"role": "user", "content": text})
                key = f"{self.ref}-{len(self.turns)}"  # warning[volatile-cache-key]
                reply = client.responses.create(
                    model="gpt-5.4", input=self.turns, prompt_cache_key=key
                )
                self.turns.extend(reply.output)
        """,
        clean=[{"-{len(self.turns)}": ""}],
    )


def test_a_key_that_is_kept_for_each_session(example):
    example(
        """
        KEYS = {}

        def say(session_id, text):
            key = KEYS.setdefault(session_id, uuid.uuid4().hex)
            return client.responses.create(model="gpt-5.4", input=text, prompt_cache_key=key)
        """,
    )


def test_a_key_that_is_made_when_a_session_is_new(example):
    example(
        """
        KEYS = {}

        def say(session_id, text):
            if session_id not in KEYS:
                KEYS[session_id] = uuid.uuid4().hex
            return client.responses.create(
                model="gpt-5.4", input=text, prompt_cache_key=KEYS[session_id]
            )
        """,
    )


def test_a_key_made_once_for_a_run_of_steps(example):
    example(
        """
        def run(task):
            key, items = str(uuid.uuid4()), [{"role": "user", "content": task}]
            for _ in range(8):
                items += client.responses.create(
                    model="gpt-5.4", input=items, prompt_cache_key=key
                ).output
        """,
    )


def test_a_key_made_once_for_a_batch(example):
    example(
        """
        def grade(essays):
            key = f"run-{uuid.uuid4().hex}"
            for essay in essays:
                client.responses.create(model="gpt-5.4", input=RULES + essay, prompt_cache_key=key)
        """,
    )


def test_a_key_from_a_session_object_that_is_passed_in(example):
    example(
        """
        @dataclass
        class Session:
            id: str = field(default_factory=lambda: uuid.uuid4().hex)

        def say(session: Session, text):
            return client.responses.create(model="gpt-5.4", input=text, prompt_cache_key=session.id)

        def main():
            session = Session()
            while True:
                say(session, input())
        """,
    )


def test_an_id_derived_from_fixed_text(example):
    example(
        """
        def ask(question):
            ref = uuid.uuid5(uuid.NAMESPACE_URL, "desk/v3")
            return client.responses.create(
                model="gpt-5.4",
                instructions=f"{ref} {RULES}",
                input=question,
                prompt_cache_key=str(ref),
            )
        """,
    )


def test_a_shard_of_a_key_by_the_user(example):
    example(
        """
        def ask(user_id, question):
            shard = int(hashlib.md5(user_id.encode()).hexdigest(), 16) % 8
            return client.responses.create(
                model="gpt-5.4", input=question, prompt_cache_key=f"d-{shard}"
            )
        """,
    )


def test_a_shard_of_a_key_by_the_request(example):
    example(
        """
        import zlib

        def ask(request_id, question):
            key = f"desk-{zlib.crc32(request_id.encode()) % 4}"
            digest = int(hashlib.md5(question.encode()).hexdigest(), 16) % 4
            return client.responses.create(
                model="gpt-5.4", input=question, prompt_cache_key=f"{key}{digest}"
            )
        """,
    )


def test_a_key_that_is_hashed_only_when_it_is_too_long(example):
    example(
        """
        def ask(tenant, question):
            key = "desk:" + hashlib.sha256(tenant.encode()).hexdigest()
            if len(key) > 64:
                key = key[:64]
            return client.responses.create(model="gpt-5.4", input=question, prompt_cache_key=key)
        """,
    )


def test_a_key_from_the_first_turn_of_the_conversation(example):
    example(
        """
        class Chat:
            def __init__(self):
                self.turns = []

            def say(self, text):
                self.turns.append({"role": "user", "content": text})
                key = hashlib.sha1(self.turns[0]["content"].encode()).hexdigest()
                reply = client.responses.create(
                    model="gpt-5.4", input=self.turns, prompt_cache_key=key
                )
                self.turns.extend(reply.output)
        """,
    )


def test_a_key_from_the_document_that_many_questions_share(example):
    example(
        r"""
        def ask(document, question):
            key = hashlib.sha1(document.encode()).hexdigest()
            text = f"{document}\n{question}"
            return client.responses.create(model="gpt-5.4", input=text, prompt_cache_key=key)
        """,
    )


def test_no_key_on_azure(example):
    example(
        """
        from openai import AzureOpenAI

        def ask(question, **options):
            create = AzureOpenAI().responses.create
            create(model="gpt-5.4", instructions=RULES, input=question)  # note[missing-cache-key]
        """,
        clean=[
            {"input=question": 'input=question, prompt_cache_key="desk"'},
            {"input=question": "input=question, **options"},
            {"instructions=RULES": 'instructions="Be brief."'},
            {"AzureOpenAI()": "client"},
        ],
    )
