import pytest

from parasift.assets import cached_folder
from parasift.errors import ModelError


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PARASIFT_CACHE", str(tmp_path / "cache"))


def fill(folder):
    (folder / "data").write_text("whole")


def fail(folder):
    (folder / "data").write_text("half")
    raise KeyboardInterrupt


def test_a_whole_folder_is_not_filled_again():
    assert cached_folder("thing", fill) == cached_folder("thing", fail)


@pytest.mark.parametrize("name", ["data", "seal.json"])
@pytest.mark.parametrize(
    "damage", [lambda path: path.unlink(), lambda path: path.write_text("[1]")]
)
def test_damage_heals(name, damage):
    damage(cached_folder("thing", fill) / name)
    assert (cached_folder("thing", fill) / "data").read_text() == "whole"


def test_a_broken_off_fill_leaves_nothing(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        cached_folder("thing", fail)
    assert not list(tmp_path.glob("cache/*/data"))


def test_an_unusable_cache_names_the_cure(tmp_path):
    (tmp_path / "cache").write_text("a file")
    with pytest.raises(ModelError, match="PARASIFT_CACHE"):
        cached_folder("thing", fill)
