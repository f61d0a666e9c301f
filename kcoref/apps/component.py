"""The name under which spaCy finds the component, in installed metadata and in pickles."""

from kcoref.integrations.spacy_component import Component, make_component

__all__ = ["Component", "make_component"]
