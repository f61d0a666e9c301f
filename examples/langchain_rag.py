from langchain_core.documents import Document
from langchain_text_splitters import RecursiveCharacterTextSplitter

from kcoref.integrations.langchain import StandaloneChunks, StandaloneQuestion

report = Document("Marie Curie was born in Warsaw.\n\nShe discovered radium.")
splitter = RecursiveCharacterTextSplitter(chunk_size=40, chunk_overlap=0)
print(StandaloneChunks(splitter).transform_documents([report])[1].page_content)
history = [("user", "Who was Marie Curie?"), ("assistant", "A physicist.")]
print(StandaloneQuestion().invoke({"chat_history": history, "input": "What did she discover?"}))
