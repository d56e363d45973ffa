import pytest

from support import Project


@pytest.fixture(autouse=True)
def cache_folder(tmp_path_factory, monkeypatch):
    """Keeps the tests out of the user's own cache."""
    folder = tmp_path_factory.mktemp("cache")
    for name in ("XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(folder))
    return folder / "prefixlint"


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty project that is the working folder."""
    (tmp_path / "pyproject.toml").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PREFIXLINT_DEBUG", "1")
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    return Project(tmp_path)
