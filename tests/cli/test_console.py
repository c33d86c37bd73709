from parasift.cli import console


def test_notes_pass_no_markup_or_control_codes(capsys):
    console.note("[red]a[/red] \x1b[2Jb\x07")
    assert capsys.readouterr() == ("", "[red]a[/red] \ufffd[2Jb\ufffd\n")


def test_tables_have_even_columns():
    assert console.table([["a\nb", "1"], ["c", "200"]], align="<>") == "a b    1\nc    200"


def test_a_log_gets_progress_with_time_left(capsys, monkeypatch):
    monkeypatch.setattr(console, "_LOG_SECONDS", 0)
    monkeypatch.setattr(console, "_UPDATE_SECONDS", 0)
    assert list(console.track("ab", "Judging", 2)) == ["a", "b"]
    first = capsys.readouterr().err.splitlines()[0]
    assert first.startswith("Judging: 1 of 2, ")
    assert first.endswith(" left")
