"""The text of users' documents: plain text, Markdown, HTML, docx and PDF."""

from parasift.files.documents.document import Document
from parasift.files.documents.finding import find_documents
from parasift.files.documents.reading import read_document

__all__ = ["Document", "find_documents", "read_document"]
