import numpy as np
import pytest
import torch
from pytorch.toy import toy_roberta

from antecede.runtime.checkpoint import Source
from antecede.runtime.reader.graph import reader_graph
from antecede.runtime.reader.layout import Size
from antecede.runtime.reader.words import Pieces
from antecede.runtime.sessions import Sessions
from antecede.training.reader.batches import batch_of
from antecede.training.reader.model import Reader
from antecede.training.reader.passages import Draft

SIZE = Size(Source("toy", "", 0), 3, 64, 4, 300, 1e-12, rank=8, window=32, left=8, right=4)


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    toy_roberta(folder := tmp_path_factory.mktemp("toy"))
    return folder


def test_the_graph_computes_what_was_trained(base, tmp_path):
    reader = Reader(SIZE).load_published(base)
    for parameter in (p for p in reader.parameters() if p.requires_grad and not p.any()):
        torch.nn.init.normal_(parameter, std=0.05)
    pieces, passage = Pieces(base / "tokenizer.json", SIZE), Draft("Ana met a nurse.").passage
    wanted = reader(batch_of([passage], pieces)).values()
    reader_graph(SIZE, reader.trained(), base).save(tmp_path / "a.onnx")
    (window,) = pieces.windows(pieces.encode(passage.words, passage.gaps.tolist()))
    feed = {**window._asdict(), "referring": np.arange(len(window.places))}
    (outputs,) = Sessions(lambda: tmp_path / "a.onnx", 1).run_each([feed])
    for ours, theirs in zip(outputs, (one.detach().numpy() for one in wanted), strict=True):
        assert np.linalg.norm(ours - theirs) < 0.1 * np.linalg.norm(theirs)
