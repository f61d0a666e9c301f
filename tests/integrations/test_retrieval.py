import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

from kcoref.integrations.retrieval import standalone_pieces

EXAMPLES = Path(__file__).parents[2] / "examples"
TEXT = "Marie Curie was born in Warsaw.\n\nShe discovered radium."


@pytest.mark.parametrize("name", ["langchain_rag", "llama_index_rag"])
def test_the_examples(name, capsys):
    runpy.run_path(EXAMPLES / f"{name}.py")
    expected = ["Marie Curie discovered radium.", "What did Marie Curie discover?"]
    assert capsys.readouterr().out.splitlines()[-2:] == expected


@pytest.mark.parametrize(
    ("text", "pieces", "starts"),
    [
        ("Go on. Go on. Go on.", ["Go on."] * 3, [0, 7, 14]),
        ("One two three four", ["One two", "two three", "three four"], [0, 4, 8]),
        ("One\n\n two\r\nthree", ["One  \ntwo", "three"], [0, 11]),
        ("One two. Three.", ["One two. Three.", "One two.", "Three."], [0, 0, 9]),
    ],
)
def test_pieces_are_found_again(text, pieces, starts):
    found = standalone_pieces(None, text, pieces, "replace", None)
    assert [piece.metadata["start_index"] for piece in found] == starts
    assert [piece.text for piece in found] == pieces


def test_a_piece_in_other_words_is_kept_with_a_warning():
    with pytest.warns(UserWarning, match="left as it is"):
        (piece,) = standalone_pieces(None, TEXT, ["she discovered radium ."], "replace", None)
    assert (piece.text, piece.metadata["start_index"]) == ("she discovered radium .", -1)


def test_a_piece_without_its_tags_is_found_in_the_prose():
    page = "<p><b>Marie Curie</b> was born in Warsaw.</p><p>She <i>discovered</i> radium.</p>"
    (piece,) = standalone_pieces(None, page, ["She discovered radium."], "replace", "html")
    assert (piece.text, piece.metadata["start_index"]) == ("Marie Curie discovered radium.", 48)


def test_langchain_keeps_metadata_and_chains_before_a_retriever():
    from langchain_core.documents import Document
    from langchain_text_splitters import MarkdownHeaderTextSplitter

    from kcoref.integrations.langchain import StandaloneChunks, StandaloneQuestion

    text = "# Life\n\nMarie Curie was born in Warsaw.\n\n# Work\n\nShe discovered radium."
    chunker = StandaloneChunks(MarkdownHeaderTextSplitter([("#", "part")]), markup="markdown")
    chunk = chunker.transform_documents([Document(text, metadata={"source": "a.md"})])[1]
    assert chunk.page_content == "Marie Curie discovered radium."
    assert chunk.metadata == {
        "source": "a.md",
        "part": "Work",
        "original_text": "She discovered radium.",
        "start_index": 49,
        "end_index": 71,
        "entities": "Marie Curie",
    }
    chain = StandaloneQuestion() | str.upper
    assert chain.invoke(["Who was Marie Curie?", "Did she teach?"]) == "DID MARIE CURIE TEACH?"


def test_llama_index_runs_in_a_pipeline_and_reads_a_memory():
    from llama_index.core import Document
    from llama_index.core.ingestion import IngestionPipeline
    from llama_index.core.llms import ChatMessage
    from llama_index.core.node_parser import TokenTextSplitter

    from kcoref.integrations.llama_index import StandaloneChunks, StandaloneQuestion

    splitter = TokenTextSplitter(
        chunk_size=8, chunk_overlap=0, separator="\n\n", tokenizer=str.split
    )
    pipeline = IngestionPipeline(transformations=[StandaloneChunks(splitter, style="annotate")])
    node = pipeline.run(documents=[Document(text=TEXT, id_="curie")])[1]
    assert node.get_content("embed") == "She [Marie Curie] discovered radium."
    assert (node.ref_doc_id, node.metadata["original_text"]) == ("curie", "She discovered radium.")
    memory = SimpleNamespace(get=lambda: [ChatMessage("Who was Marie Curie?")])
    assert StandaloneQuestion(memory)("Did she teach?").query_str == "Did Marie Curie teach?"
