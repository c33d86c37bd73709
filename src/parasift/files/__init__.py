"""Users' tables, documents and corpora, in and out."""
