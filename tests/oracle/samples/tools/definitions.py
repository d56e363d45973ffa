NAMES = ("fares", "staff", "sailings")


def tool(name, description):
    parameters = {"type": "object", "properties": {"port": {"type": "string"}}}
    return {"type": "function", "name": name, "description": description, "parameters": parameters}
