import torch
from transformers import AutoModel, AutoTokenizer

from kcoref.training.narrowing import write_narrowed

TEXTS = ["The girl and the dog met two old friends. They gave her a ball, and she kept it."] * 2


def test_neurons_that_repeat_others_go_without_loss(tiny_encoder, tmp_path):
    model, tokenizer = (
        AutoModel.from_pretrained(tiny_encoder),
        AutoTokenizer.from_pretrained(tiny_encoder),
    )
    for layer in model.eval().encoder.layer:
        inner = layer.intermediate.dense
        twins = torch.arange(len(inner.bias)) % 3
        inner.weight.data, inner.bias.data = 30 * inner.weight[twins], inner.bias[twins]
    for part in (model, tokenizer):
        part.save_pretrained(tmp_path / "wide")
    pieces = torch.tensor([tokenizer("She kept the old dog.")["input_ids"]])

    def error(width):
        write_narrowed(str(tmp_path / "wide"), 1, width, TEXTS, tmp_path / str(width))
        narrow = AutoModel.from_pretrained(tmp_path / str(width))
        assert narrow.encoder.layer[0].output.dense.weight.shape[1] == width
        first = model(pieces, output_hidden_states=True).hidden_states[1]
        return (narrow(pieces)[0] - first).abs().max()

    assert error(3) < 1e-2 < error(2)
