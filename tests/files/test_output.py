import pytest

from parasift.errors import InputError
from parasift.files.formats import FORMATS
from parasift.files.output import check_outputs, open_output
from parasift.files.writing import open_writer


@pytest.mark.parametrize("extension", [*FORMATS, "csv.gz"])
def test_an_interrupted_run_leaves_the_old_file_alone(extension, save, tmp_path):
    path = save(f"out.{extension}", "old")
    with pytest.raises(KeyboardInterrupt), open_writer(path, ["a"]) as write:
        write({"a": "new"})
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "old"


def test_replacing_keeps_permissions_and_links(save, tmp_path):
    path, link = save("out.csv", "old"), tmp_path / "link.csv"
    path.chmod(0o600)
    link.symlink_to(path)
    with open_output(link) as file:
        file.write(b"new")
    assert (path.read_text(), path.stat().st_mode & 0o777, link.is_symlink()) == (
        "new",
        0o600,
        True,
    )


def test_an_input_is_never_an_output_by_any_name(save, tmp_path):
    path = save("rows.csv", "")
    (tmp_path / "soft.csv").symlink_to(path)
    (tmp_path / "hard.csv").hardlink_to(path)
    for name in ("rows.csv", "soft.csv", "hard.csv", f"../{tmp_path.name}/rows.csv"):
        with pytest.raises(InputError, match="is also the input"):
            check_outputs([None, tmp_path / name], [path, None])


def test_bad_outputs_are_found_beforehand(tmp_path):
    with pytest.raises(InputError, match="two outputs"):
        check_outputs([tmp_path / "out.csv", f"{tmp_path}/./out.csv"], [])
    with pytest.raises(InputError, match="there is no folder"):
        check_outputs([tmp_path / "gone" / "out.csv"], [])
    with pytest.raises(InputError, match="is a folder"):
        check_outputs([tmp_path], [])
