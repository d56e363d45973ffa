"""Notebooks are read as one script, and findings are placed by cell."""

from support import LONG


def notebook(*cells):
    code = [
        {"cell_type": "code", "metadata": {}, "outputs": [], "source": cell.splitlines(True)}
        for cell in cells
    ]
    return {"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": code}


def grading(template):
    return notebook(
        "%pip install openai\nfrom openai import OpenAI\nimport pandas as pd\nclient = OpenAI()",
        f'reviews = pd.read_csv("reviews.csv")\nTEMPLATE = "{template}"',
        "for _, row in reviews.iterrows():\n"
        '    client.responses.create(model="gpt-5.4", input=TEMPLATE.format(text=row["text"]))',
    )


def test_a_template_in_one_cell_that_another_fills(project):
    [finding] = project.write({"grade.ipynb": grading(f"Review: {{text}} {LONG}")}).findings()
    assert (finding["rule"], finding["cell"]) == ("variable-before-stable", 2)


def test_the_same_template_in_the_right_order(project):
    assert project.write({"grade.ipynb": grading(f"{LONG} Review: {{text}}")}).brief() == []
