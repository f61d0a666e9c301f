"""The two-layer pronoun model of Zhang, Song and Song (2019)."""
