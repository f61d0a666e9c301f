from llama_index.core import Document
from llama_index.core.llms import ChatMessage
from llama_index.core.node_parser import MarkdownNodeParser

from kcoref.integrations.llama_index import StandaloneChunks, StandaloneQuestion

report = Document(text="# Life\nMarie Curie was born in Warsaw.\n# Work\nShe discovered radium.")
print(StandaloneChunks(MarkdownNodeParser(), markup="markdown")([report])[1].text)
history = [ChatMessage("Who was Marie Curie?"), ChatMessage("A physicist.", role="assistant")]
print(StandaloneQuestion().run("What did she discover?", {"chat_history": history}).query_str)
