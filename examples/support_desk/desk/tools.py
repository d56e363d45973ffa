"""What the model may look up."""


def tool(name: str, description: str, argument: str) -> dict:
    return {
        "type": "function",
        "name": name,
        "description": description,
        "parameters": {
            "type": "object",
            "properties": {argument: {"type": "string"}},
            "required": [argument],
        },
    }


FIND_BOOKING = tool("find_booking", "Look up a booking by its reference.", "reference")
LIST_SAILINGS = tool("list_sailings", "List today's sailings on a route.", "route")
QUOTE_REFUND = tool("quote_refund", "Work out the refund due on a booking.", "reference")
