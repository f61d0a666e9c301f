"""The biLSTM that gives x* (Zhang et al., section 3.1)."""

import torch
from torch import Tensor, nn


class SentenceEncoder(nn.Module):
    """Each direction is its own LSTM, and the backward one reads reversed sentences. Padding then
    comes last for both, with no need for packing, which is several times slower on a CPU."""

    def __init__(self, *, word_size: int, hidden_size: int, layers: int, dropout: float) -> None:
        super().__init__()
        sizes = [word_size] + [2 * hidden_size] * (layers - 1)
        self.ahead, self.behind = (
            nn.ModuleList(nn.LSTM(size, hidden_size, batch_first=True) for size in sizes)
            for _ in range(2)
        )
        self.dropout = nn.Dropout(dropout)

    def forward(self, words: Tensor, backwards: Tensor) -> Tensor:
        """`words` is (sentences, words, size). `backwards` (sentences, words) reverses each one."""

        def reverse(states: Tensor) -> Tensor:
            return states.gather(1, backwards.unsqueeze(-1).expand_as(states))

        states = words
        for layer, (ahead, behind) in enumerate(zip(self.ahead, self.behind, strict=True)):
            output = torch.cat([ahead(states)[0], reverse(behind(reverse(states))[0])], -1)
            # Without the shortcut, three layers learn little from corpora of this size.
            states = self.dropout(output) + states if layer else self.dropout(output)
        return states  # (sentences, words, 2 * hidden)
