"""One reader for each corpus format, and the CoNLL writer."""

from kcoref.corpora.conll_writer import conll_lines
from kcoref.corpora.formats import read_documents
from kcoref.corpora.jsonl import document_from_record

__all__ = ["conll_lines", "document_from_record", "read_documents"]
