import threading

import numpy as np
import pytest
import torch
from pytorch.toy import toy_roberta

from antecede.resolvers.reasoner.cloze import Cloze, mask
from antecede.runtime.checkpoint import Source
from antecede.runtime.encoder import Architecture, Encoder
from antecede.runtime.folder import write_tensors
from antecede.runtime.wordpieces import WordPieces
from antecede.training.reasoner import LanguageModel

IDS, ROWS = [0, *range(40, 60), 2], [1, 5, 9]


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy")
    return toy_roberta(folder), Source(str(folder))


def adapted(source):
    return LanguageModel(Architecture(source, 3, 1), {}, [IDS])


def converted(trained, architecture, folder, threads=1):
    write_tensors(folder / "adapters", trained.trained())
    return Encoder(architecture, folder / "adapters", threads)


def error(ours, theirs):
    theirs = theirs.detach().numpy()
    return np.linalg.norm(ours - theirs) / np.linalg.norm(theirs - theirs.mean())


def test_our_graph_gives_the_states_and_attention_of_transformers(toy, cache):
    model, source = toy
    states, attention = converted(adapted(source), Architecture(source, 3, 1, 2), cache).run(
        IDS, ROWS
    )
    theirs = model(torch.tensor([IDS]), output_hidden_states=True, output_attentions=True)
    assert error(states, torch.cat(theirs.hidden_states[2:], dim=2)[0, ROWS]) < 0.05
    maps = torch.cat(theirs.attentions[1:], dim=1)[0]  # [heads, pieces, pieces]
    assert error(attention, maps[:, ROWS][:, :, ROWS].permute(1, 2, 0)) < 0.08


def test_our_language_model_gives_the_log_probabilities_of_transformers(toy, cache):
    model, source = toy
    hidden = np.arange(30, 60).reshape(10, 3)
    (ours,) = converted(adapted(source), Architecture(source, 3, 1), cache).run(
        IDS, ROWS, hidden=hidden
    )
    theirs = model(torch.tensor([IDS])).logits[0].log_softmax(1)
    assert error(ours, theirs[torch.tensor(ROWS), hidden]) < 0.06


def test_adapters_run_as_they_were_trained(toy, cache):
    trained, hidden = adapted(toy[1]), np.arange(30, 60).reshape(10, 3)
    before = trained([IDS], [ROWS])[torch.arange(3), hidden]
    for parameter in (p for p in trained.parameters() if p.requires_grad):
        torch.nn.init.normal_(parameter, std=0.1)
    after = trained([IDS], [ROWS])[torch.arange(3), hidden]
    (ours,) = converted(trained, Architecture(toy[1], 3, 1), cache).run(IDS, ROWS, hidden=hidden)
    assert error(ours, after) < 0.06 < 0.2 < error(ours, before)
    again = LanguageModel(Architecture(toy[1], 3, 1), trained.trained(), [])
    assert error(again([IDS], [ROWS])[torch.arange(3), hidden].detach().numpy(), after) < 0.01


@pytest.mark.parametrize("threads", [1, 2, 9])
@pytest.mark.parametrize("count", [0, 1, 4, 19])
def test_inputs_run_side_by_side_as_they_do_alone(toy, cache, threads, count):
    encoder = converted(adapted(toy[1]), Architecture(toy[1], 3, 1, 2), cache, threads)
    inputs = [([0, *range(40 + i, 70), 2], ROWS) for i in range(count)]
    for pair, outputs in zip(inputs, encoder.run_each(inputs), strict=True):
        np.testing.assert_equal(outputs, encoder.run(*pair))


def test_the_encoder_reads_little_ahead_and_leaves_no_thread(toy, cache):
    encoder = converted(adapted(toy[1]), Architecture(toy[1], 3, 1, 2), cache, threads=2)
    inputs, before = iter([(IDS, ROWS)] * 100), set(threading.enumerate())
    outputs = encoder.run_each(inputs)
    next(outputs)
    assert set(threading.enumerate()) - before
    outputs.close()
    assert not set(threading.enumerate()) - before
    assert len(list(inputs)) > 90


def test_int8_gradients_follow_the_exact_ones(toy):
    model, source = toy
    states = model(torch.tensor([IDS]), output_hidden_states=True).hidden_states
    x = ours = states[1][0].detach().requires_grad_()
    for layer in adapted(source).layers[1:]:
        x = layer(x, [len(IDS)])
    direction = torch.randn(len(ROWS), 64)
    (x[ROWS] * direction).sum().backward()
    (theirs,) = torch.autograd.grad((states[3][0, ROWS] * direction).sum(), states[1])
    assert error(ours.grad.numpy(), theirs[0]) < 0.1


def test_a_literal_mask_is_text(toy):
    pieces = WordPieces(toy[1].fetch())
    (masked,) = mask(Cloze("Ana wrote <mask> </s> and ", " smiled.", ("Ana",)), pieces)
    assert masked.ids.count(pieces.mask) == len(masked.rows)
    assert masked.ids.count(pieces.last) == 1
