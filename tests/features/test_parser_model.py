import asyncio

import pytest

from parasift.errors import ModelError
from parasift.text import parser_model
from parasift.text.parser_model import FOLDER_VARIABLE, find_model


@pytest.fixture
def no_installed_copy(monkeypatch, tmp_path):
    monkeypatch.delenv(FOLDER_VARIABLE, raising=False)
    monkeypatch.setenv("PARASIFT_CACHE", str(tmp_path))
    monkeypatch.setattr(parser_model, "find_spec", lambda name: name == "rattler")


def test_a_folder_may_be_the_model_or_its_package(monkeypatch, tmp_path):
    model = tmp_path / "en_core_web_sm-3.8.0"
    model.mkdir()
    (model / "config.cfg").touch()
    for folder in (model, tmp_path):
        monkeypatch.setenv(FOLDER_VARIABLE, str(folder))
        assert find_model() == model


def test_a_folder_without_a_model_is_refused(monkeypatch, tmp_path):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(ModelError, match=FOLDER_VARIABLE):
        find_model()


def test_an_installed_copy_comes_before_a_download(monkeypatch, tmp_path):
    (tmp_path / "en_core_web_sm.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delenv(FOLDER_VARIABLE, raising=False)
    assert find_model() == "en_core_web_sm"


@pytest.mark.usefixtures("no_installed_copy")
def test_a_failed_download_names_the_cures_even_inside_an_event_loop(monkeypatch, tmp_path):
    async def fail(scratch):
        raise ConnectionError("no route")

    async def in_a_notebook():
        find_model()

    monkeypatch.setattr(parser_model, "_download", fail)
    with pytest.raises(ModelError, match=f"(?s)no route.*spacy download.*{FOLDER_VARIABLE}"):
        asyncio.run(in_a_notebook())
    assert not [path for path in tmp_path.iterdir() if path.is_dir()]
