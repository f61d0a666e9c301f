"""Parse -> scores -> Result. Training, `allennlp predict` and the exported model all run this."""
