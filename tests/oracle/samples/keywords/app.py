from functools import partial

from gateway import send

send_to_desk = partial(send, model="gpt-5.6-sol", prompt_cache_key="desk")


def ask(question):
    block = {"type": "input_text", "text": "Answer from the timetable."}
    block["prompt_cache_breakpoint"] = {"mode": "explicit"}
    turns = [{"role": "developer", "content": [block]}, {"role": "user", "content": question}]
    return send_to_desk(turns, prompt_cache_key="desk-2", extra_body={"instructions": "Be brief."})
