"""The shipped model: a mention ranker and the knowledge layer on one encoder."""
