EXAMPLES = {"I lost my bag": "luggage", "Skip me": None, "When do we sail?": "timetable"}


def add_examples(turns):
    for number, (text, label) in enumerate(EXAMPLES.items(), 1):
        if label is None:
            continue
        turns.append({"role": "user", "content": f"{number}. {text}"})
        turns.extend([{"role": "assistant", "content": label.upper()}])
