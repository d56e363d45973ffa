"""The manual's walk through the example."""

import re
import shutil
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_example_moves_as_the_manual_shows(project):
    shutil.copytree(ROOT / "examples" / "cargo_desk", project.root, dirs_exist_ok=True)
    page = (ROOT / "docs" / "migration.md").read_text("utf-8")
    steps = re.findall(r"--migrate-to (\S+) --format concise\n```\n\n```text\n(.*?)```", page, re.S)
    assert [target for target, _ in steps] == ["gpt-5.6-sol", "gpt-6.2-sol"]
    app, today = project.root / "app.py", "gpt-5.4"
    for target, shown in steps:
        printed = project.run("check", "--migrate-to", target, "--format", "concise").stdout
        assert re.fullmatch(re.escape(shown).replace("…", ".*"), printed)
        assert (
            project.run("check", "--migrate-to", target, "--fix", "--unsafe-fixes").exit_code == 0
        )
        assert f'MODEL = "{today}"' in app.read_text()
        app.write_text(app.read_text().replace(today, target))
        today = target
    assert project.brief() == []
