"""The mention ranker of Clark and Manning (2016)."""
