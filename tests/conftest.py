import pytest

from support import Project


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty project that is the working folder."""
    (tmp_path / "pyproject.toml").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PREFIXLINT_DEBUG", "1")
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    return Project(tmp_path)
