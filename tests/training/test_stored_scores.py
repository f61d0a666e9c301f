import numpy as np
import pytest
import torch
from allennlp.data import Vocabulary

from kcoref.errors import InputError
from kcoref.io.files import writing
from kcoref.models.shared.torch_network import option_scores
from kcoref.runtime.bundle import DEFAULT_BUNDLE
from kcoref.training.resolver_model import ResolverModel
from kcoref.training.scored_reader import ScoredReader
from kcoref.training.stored_scores import SUFFIX, ScoreWriter, for_student, read_scores

TEXT = "The girl met the boy at the shop. She gave him her ball, and he kept it."


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    path = tmp_path_factory.mktemp("scores") / f"a{SUFFIX}"
    ScoreWriter(DEFAULT_BUNDLE).write([TEXT], path)
    return path


@pytest.mark.parametrize("altered", [0.0, 1.0])
def test_a_student_learns_the_scores_of_the_clean_text(stored, tiny_encoder, altered):
    (instance,) = ScoredReader(altered=altered, words=900, entities=False).read(str(stored))
    example = instance["examples"].metadata
    assert (example.parse.text != TEXT) == bool(altered)
    torch.manual_seed(0)
    sizes = {"mention_size": 16, "hidden": [12], "dropout": 0.0, "swap_gender": 0.0}
    student = ResolverModel(Vocabulary(), [], str(tiny_encoder), **sizes).train()
    optimizer = torch.optim.Adam(student.parameters(), 0.01)
    for _ in range(40):
        optimizer.zero_grad()
        student([example])["loss"].backward()
        optimizer.step()
    (scores,) = student.scorer.score(student.network, [example.parse])
    wanted, _ = for_student(example.teacher, scores)
    rows = np.flatnonzero(np.isfinite(wanted[:, 0]))
    chosen = option_scores(scores, knowledge=False).argmax(1).numpy()
    assert len(rows) >= 6
    assert np.isfinite(wanted[rows, chosen[rows]]).all()
    assert (chosen[rows] > 0).sum() >= 3


def test_scores_of_another_version_are_refused(tmp_path):
    with writing(path := tmp_path / f"a{SUFFIX}") as file:
        file.write('{"version": 2}\n')
    with pytest.raises(InputError, match="delete the file to score again"):
        list(read_scores(path))
