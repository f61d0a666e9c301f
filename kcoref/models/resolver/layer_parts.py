"""A layer's matrix products and norms, by their names in a BERT or RoBERTa checkpoint."""

PRODUCTS = {
    "attention": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "attended": ("attention.output.dense",),
    "widen": ("intermediate.dense",),
    "narrow": ("output.dense",),
}
NORMS = ("attention.output.LayerNorm", "output.LayerNorm")
# With a full 127, the sums of byte products overflow on a processor without VNNI.
LARGEST_WEIGHT = 63
