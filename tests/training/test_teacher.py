import math

import pytest
import torch
from allennlp.data import Vocabulary

from kcoref.document import Document
from kcoref.errors import ModelError
from kcoref.models.shared.torch_network import option_scores
from kcoref.training.reader import Example
from kcoref.training.resolver_model import ResolverModel
from kcoref.training.teacher import Teacher, soft_loss

TEXT = "The girl met the boy at the shop. She gave him her ball, and he kept it."


def student_of(run, encoder):
    sizes = {"mention_size": 16, "hidden": [12], "dropout": 0.0, "swap_gender": 0.0}
    teacher = str(run / "model.tar.gz")
    return ResolverModel(Vocabulary(), ["plurality"], str(encoder), teacher=teacher, **sizes)


def test_the_soft_loss_worked_by_hand():
    scores = torch.tensor([[0.0, math.log(3), -math.inf]], requires_grad=True)
    loss = soft_loss(scores, torch.tensor([[0.5, 0.3, 0.2]]))
    assert loss.item() == pytest.approx(-0.5 * math.log(1 / 4) - 0.3 * math.log(3 / 4))
    loss.backward()
    assert scores.grad[0].tolist() == pytest.approx([0.8 / 4 - 0.5, 0.8 * 3 / 4 - 0.3, 0.0])


def test_a_student_learns_its_teachers_answers_from_plain_text(resolver_run, tiny_encoder, parse):
    torch.manual_seed(0)
    student, parsed = student_of(resolver_run, tiny_encoder).train(), parse(TEXT)
    teacher = Teacher(str(resolver_run / "model.tar.gz"))._model

    def chances(model):
        (scores,) = model.train(model is student).scorer.score(model.network, [parsed])
        return option_scores(scores, knowledge=False).softmax(1).detach()

    before = (chances(student) - chances(teacher)).abs().sum()
    optimizer = torch.optim.Adam(student.parameters(), 0.01)
    for _ in range(30):
        optimizer.zero_grad()
        student([Example(Document("", TEXT), parsed, True)])["loss"].backward()
        optimizer.step()
    assert (chances(student) - chances(teacher)).abs().sum() < before / 2
    assert not any("teacher" in name for name in student.state_dict())


def test_a_teacher_must_be_a_resolver(pronoun_run, tiny_encoder, parse):
    with pytest.raises(ModelError, match="a teacher must be a resolver"):
        student_of(pronoun_run, tiny_encoder)([Example(Document("", TEXT), parse(TEXT), True)])


def test_an_encoder_is_not_cut_to_more_layers_than_it_has(tiny_encoder):
    with pytest.raises(ModelError, match="has 2 layers, not the 3 asked"):
        ResolverModel(Vocabulary(), [], str(tiny_encoder), layers=3)
