import json

import pytest
from datatrove.data import Document
from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline.readers import JsonlReader
from datatrove.pipeline.writers import JsonlWriter

from parasift.errors import InputError
from parasift.integrations.datatrove import ParasiftFilter

SOURCE = "Items can be returned within 30 days."


def documents(folder):
    lines = (line for path in sorted(folder.iterdir()) for line in path.read_text().splitlines())
    return list(map(json.loads, lines))


def test_two_workers_keep_the_sound_documents(tmp_path):
    (tmp_path / "in").mkdir()
    for shard in "ab":
        rows = (
            {"id": f"{shard}{days}", "text": f"Return items within {days} days.", "page": SOURCE}
            for days in (30, 60)
        )
        (tmp_path / "in" / f"{shard}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    kept, dropped = (
        JsonlWriter(str(tmp_path / name), compression=None) for name in ("kept", "dropped")
    )
    sift = ParasiftFilter("page", dropped, model="lexical", task="faithful")
    pipeline = [JsonlReader(str(tmp_path / "in")), sift, kept]
    stats = LocalPipelineExecutor(pipeline, 2, 2, logging_dir=str(tmp_path / "logs")).run()

    assert [each["id"] for each in documents(tmp_path / "kept")] == ["a30", "b30"]
    assert all(each["metadata"]["parasift_score"] > 0.5 for each in documents(tmp_path / "kept"))
    reasons = [each["metadata"]["filter_reason"] for each in documents(tmp_path / "dropped")]
    assert reasons == ["number", "number"]
    assert stats.stats[1]["dropped_number"].total == 2


def test_a_missing_field_is_named():
    with pytest.raises(InputError, match="Document 7 has no 'source'"):
        ParasiftFilter(model="lexical").filter(Document(SOURCE, "7", metadata={"page": SOURCE}))


def test_a_question_and_a_prefix_may_be_named():
    sift = ParasiftFilter(question="asked", prefix="sift_", model="lexical", task="faithful")
    given = {"source": [SOURCE], "asked": "How long do I have?"}
    document = Document("Return items within 60 days.", "7", metadata=dict(given))
    assert sift.filter(document) == (False, "number")
    assert {name for name in document.metadata if not name.startswith("sift_")} == set(given)
