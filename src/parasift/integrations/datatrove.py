"""A datatrove filter."""

from typing import Any

from datatrove.data import Document
from datatrove.pipeline.filters.base_filter import BaseFilter

from parasift.batch.sifter import Sifter
from parasift.errors import InputError


class ParasiftFilter(BaseFilter):  # type: ignore[misc]
    """Keeps the documents whose text is accepted, against the metadata's field `source`.

    The verdict goes into the metadata, as `parasift_score` and the like. A dropped document is
    counted under its first reason. `question` names a field too, and `options` are those of
    `Judge.load`.
    """

    name = "parasift"

    def __init__(
        self,
        source: str = "source",
        exclusion_writer: Any = None,
        batch_size: int = 128,
        *,
        question: str | None = None,
        prefix: str = "parasift_",
        **options: Any,
    ) -> None:
        super().__init__(exclusion_writer, batch_size)
        self._fields = {"source": source} | ({"question": question} if question else {})
        roles: dict[str, Any] = {role: role for role in (*self._fields, "candidate")}
        # Each task gets a copy of the pipeline, and a sifter's copy loads the model where it runs.
        self._sifter = Sifter(prefix=prefix, **roles, **options)
        self._reasons = f"{prefix}reasons"

    def filter(self, doc: Document) -> bool | tuple[bool, str]:
        return self.filter_batch([doc])[0]

    def filter_batch(self, batch: list[Document]) -> list[bool | tuple[bool, str]]:
        given = {role: [self._field(doc, role) for doc in batch] for role in self._fields}
        given["candidate"] = [doc.text for doc in batch]
        columns = self._sifter(given)
        for at, doc in enumerate(batch):
            doc.metadata.update({name: columns[name][at] for name in columns if name not in given})
        return [(False, reasons[0]) if reasons else True for reasons in columns[self._reasons]]

    def _field(self, doc: Document, role: str) -> Any:
        if (name := self._fields[role]) not in doc.metadata:
            raise InputError(
                f"Document {doc.id} has no {name!r} in its metadata (found: "
                f"{', '.join(doc.metadata) or 'nothing'}).\nName the field with {role}=."
            )
        return doc.metadata[name]
