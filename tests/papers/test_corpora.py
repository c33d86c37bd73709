import pytest

from parasift.errors import InputError
from parasift.papers.corpora import find_msrp, find_webis, read_msrp


def test_msrp_is_found_from_a_file_its_folder_or_the_one_above(data):
    folder = data / "msrp"
    assert {find_msrp(p) for p in (folder / "msr_paraphrase_test.txt", folder, data)} == {folder}


def test_webis_is_found_packed_or_unpacked(data, tmp_path):
    archive, folder = data / "Webis-CPC-11.zip", tmp_path / "Webis-CPC-11"
    assert find_webis(archive) == find_webis(data) == archive
    folder.mkdir()
    (folder / "1-original.txt").touch()
    assert find_webis(folder) == find_webis(tmp_path) == folder


def test_a_scrap_of_a_corpus_is_refused(tmp_path):
    for split in ("train", "test"):
        rows = "Quality\t#1 String\t#2 String\n1\tit rains\train falls\n"
        (tmp_path / f"msr_paraphrase_{split}.txt").write_text(rows)
    with pytest.raises(InputError, match="only 1 good and 0 bad"):
        read_msrp(tmp_path)
