import pytest

from agreement import layouts_of


@pytest.fixture
def lay_out(project):
    def run(model, **body):
        [layout] = layouts_of(project.write({"request.json": {"model": model, **body}}).root)
        return layout

    return run
