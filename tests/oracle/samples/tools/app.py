import uuid

from definitions import NAMES, tool
from openai import OpenAI


def ask(question):
    tools = [tool(name, f"Looks up {name}.") for name in NAMES if name != "staff"]
    tools.append(tool("hold", f"Holds a seat under {uuid.uuid4()}."))
    return OpenAI().responses.create(
        model="gpt-5.4", input=question, instructions="Use the tools.", tools=tools
    )
