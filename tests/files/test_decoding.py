import gzip
import io
import os
import re
from contextlib import ExitStack

import pytest

from parasift.errors import InputError
from parasift.files import inputs
from parasift.files.decoding import read_text
from parasift.files.pairs import open_pairs

FILLER = ("x" * 1000 + ",y\n") * 1200  # more than one piece of the stream
HEADER = "source,candidate\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_text_is_read_with_its_line_ends(encoding, save):
    text = "The café’s shut.\r\nCome back at 9.\n"
    assert read_text(save("note.txt", text.encode(encoding))) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(encoding, save, texts):
    path = save("rows.csv", f"{HEADER}{FILLER}café,it’s\n".encode(encoding))
    assert texts(path)[-1] == ("café", "it’s")


@pytest.mark.parametrize(
    ("encoding", "named", "text"),
    [
        ("cp1251", "Windows-1251", "Магазин сегодня закрыт."),
        ("cp1250", "Windows-1250", "Sklep jest dziś zamknięty więc idź do domu."),
        ("iso8859-2", "ISO-8859-2", "Sklep jest dziś zamknięty więc idź do domu."),
        ("cp866", "866", "Магазин сегодня закрыт."),
        ("iso8859-7", "ISO-8859-7", "Άνοιξε την πόρτα του σπιτιού."),
        ("gbk", "GB18030", "商店今天关门了。"),
        ("shift_jis", "(?i:cp932|shift_jis)", "店は今日閉まっています。"),
        ("mac-roman", "MacRoman", "The café’s menu isn’t new."),
        ("cp1252", "Windows-1252", "Add ½ cup of milk…"),
    ],
)
@pytest.mark.parametrize("plain_rows", [0, 300])
def test_a_table_in_an_older_encoding_is_read_and_named(encoding, named, text, plain_rows, save):
    content = HEADER + "The shop opens at nine.,It opens at 9.\n" * plain_rows + f"{text},{text}\n"
    with open_pairs(save("rows.csv", content.encode(encoding))) as pairs:
        assert list(pairs)[-1].source == text
        assert re.search(f"in the encoding .*{named}", pairs.notes[0])


def test_one_long_line_may_end_in_its_only_accent(save):
    text = "word " * 100_000 + "café"
    assert read_text(save("note.txt", text)) == text


@pytest.mark.parametrize("before", [2**20 - 2, 2**20 - 1])
def test_a_character_may_straddle_two_pieces(before, save):
    text = "x" * before + "€ and more"
    assert read_text(save("note.txt", text)) == text


def test_damaged_utf8_is_not_taken_for_windows_1252(save, texts):
    path = save("rows.csv", f"{HEADER}café,thé\n".encode() + b"caf\xe9,b\n")
    with pytest.raises(InputError, match=r"rows\.csv, line 3: .* aren't utf-8"):
        texts(path)


def test_an_encoding_can_be_named(save, texts):
    path = save("rows.csv", f"{HEADER}café,it’s\n".encode("mac-roman"))
    assert texts(path, encoding="mac-roman") == [("café", "it’s")]
    with pytest.raises(InputError, match="no encoding called 'zip'"):
        texts(path, encoding="zip")


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"a" * 20_000_001, "20 MB"), (b"%PDF-1.7\n", "isn't plain text")],
    ids=["large", "binary"],
)
def test_what_is_no_document_is_refused(content, message, save):
    with pytest.raises(InputError, match=message):
        read_text(save("note.txt", content))


def test_a_missing_file_or_a_folder_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.txt: no such file"):
        read_text(tmp_path / "gone.txt")
    with pytest.raises(InputError, match="is a folder"):
        read_text(tmp_path)


def test_cut_gzip_is_refused(save, texts):
    with pytest.raises(InputError, match="damaged or cut short"):
        texts(save("rows.csv.gz", gzip.compress(f"{HEADER}a,b\n".encode())[:-6]))


def test_gzip_past_the_limit_is_refused(save, texts, monkeypatch):
    monkeypatch.setattr(inputs, "MAX_UNPACKED_BYTES", 3_000_000)
    with pytest.raises(InputError, match="more than the limit"):
        texts(save("rows.csv.gz", gzip.compress(HEADER.encode() + b"\n" * 4_000_000)))


def test_a_pipe_that_says_it_is_seekable_is_still_a_pipe():
    class AsOnWindows(io.FileIO):
        def seekable(self):
            return True

    reading, writing = os.pipe()
    os.write(writing, HEADER.encode())
    os.close(writing)
    with ExitStack() as stack:
        source = inputs.Input("pipe", stack.enter_context(AsOnWindows(reading)), stack)
        assert (source.is_pipe, source.head(100), source.head(6)) == (
            True,
            HEADER.encode(),
            b"source",
        )
