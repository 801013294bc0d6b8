"""The reader in PyTorch: a BERT encoder under two small heads."""

from collections.abc import Mapping
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from antecede.runtime.checkpoint import POSITIONS, Floats, published, published_names
from antecede.runtime.onnx_graph import smoothing_for
from antecede.runtime.reader.layout import FIELDS, HEADS, RELATIONS, Size
from antecede.runtime.reader.weights import WEIGHTS_FILE, load_weights
from antecede.runtime.reader.words import SHAPES
from antecede.training.reader.batches import Batch
from antecede.training.transformer import BLOCK, HAS_BFLOAT16, NO_DROPOUT, Dropout, Layer, linears

Fields = dict[str, Tensor]


def fields_of(outputs: Mapping[str, Tensor]) -> Fields:
    """Split each head's output, [words, columns], into its fields."""
    return {
        name: field
        for head, output in outputs.items()
        for name, field in zip(
            FIELDS[head], output.split(list(FIELDS[head].values()), -1), strict=True
        )
    }


def _head(width: int, name: str) -> nn.Module:
    hidden, outputs = HEADS[name], sum(FIELDS[name].values())
    # The stored names count a layer between the activation and the output.
    return nn.Sequential(
        nn.Linear(width, hidden), nn.GELU(), nn.Identity(), nn.Linear(hidden, outputs)
    )


class Reader(nn.Module):
    def __init__(self, size: Size) -> None:
        super().__init__()
        self.size, self._frozen, width = size, 0, size.width

        def table(rows: int, frozen: bool = False) -> nn.Embedding:
            return nn.Embedding(rows, width, _weight=torch.zeros(rows, width), _freeze=frozen)

        self.pieces, self.positions = table(size.vocabulary, True), table(POSITIONS, True)
        self.shapes, self.late_shapes = table(SHAPES), table(SHAPES)
        #: Marks altered text, so that its odd habits are not learned as English's. After tagged
        #: back-translation (Caswell et al., 2019). Real text has none, so the graph leaves it out.
        self.altered = nn.Parameter(torch.zeros(width))
        self.norm, self.state_norm = (nn.LayerNorm(width, size.epsilon) for _ in range(2))
        self.layers = nn.ModuleList(
            Layer(width, size.heads, size.epsilon, size.rank) for _ in range(size.layers)
        )
        self.syntax, self.reference = _head(width, "syntax"), _head(width, "reference")
        self.relation = nn.Linear(FIELDS["syntax"]["dependent"], len(RELATIONS))
        self._own = [
            name for name, p in self.named_parameters() if p.requires_grad or not size.rank
        ]

    @classmethod
    def open(cls, size: Size, folder: Path) -> "Reader":
        reader = cls(size).load_published(size.source.fetch()) if size.rank else cls(size)
        return reader.load(load_weights(folder / WEIGHTS_FILE))

    @torch.no_grad()
    def load(self, tensors: Mapping[str, Floats]) -> "Reader":
        """They may be those of a reader with fewer layers or a lower rank."""
        for name, own in self.state_dict().items():
            if name in tensors:
                own[tuple(map(slice, tensors[name].shape))] = torch.tensor(tensors[name])
        return self

    def load_published(self, folder: Path) -> "Reader":
        return self.load({n: published(folder, n) for n in published_names(self.size.layers)})

    def trained(self) -> dict[str, Floats]:
        """All that a model's file holds: everything but the published weights under adapters."""
        tensors = self.state_dict()
        return {name: tensors[name].numpy() for name in (*self._own, *dict(self.named_buffers()))}

    def freeze(self, layers: int) -> None:
        """Stop training the lowest layers, and multiply by every frozen matrix in int8."""
        self._frozen = layers
        for module in (self.shapes, self.norm, *self.layers[:layers]) if layers else ():
            module.requires_grad_(False)
        for linear in linears(self) if self.size.rank else ():
            linear.round_to_int8(smoothing_for(linear.range.numpy()))

    def forward(self, batch: Batch, drop: Dropout = NO_DROPOUT) -> dict[str, Tensor]:
        """Each head's output, [words, columns]."""
        device = self.altered.device
        on_gpu = device.type == "cuda"
        halved = on_gpu or (HAS_BFLOAT16 and not self.size.rank and torch.is_grad_enabled())
        padding = -sum(batch.lengths) % BLOCK if halved else 0
        lengths = [*batch.lengths, padding] if padding else batch.lengths
        pieces, places = (torch.as_tensor(a, device=device) for a in (batch.pieces, batch.places))
        ids, shapes, positions, altered = functional.pad(pieces, (0, padding))
        x = self.norm(self.pieces(ids) + self.positions(positions) + self.shapes(shapes))
        for depth, layer in enumerate(self.layers):
            if depth == self._frozen:
                x = x + altered[:, None] * self.altered
            with torch.autocast(device.type, torch.bfloat16, enabled=halved):
                x = layer(x, lengths, drop if depth >= self._frozen else NO_DROPOUT)
            if depth + 1 == self.size.tap:
                tapped = x
        states = self.state_norm((x + tapped + self.late_shapes(shapes)).index_select(0, places))
        return {head: self.get_submodule(head)(drop(states)) for head in FIELDS}

    def relations(self, fields: Fields, words: Tensor, heads: Tensor) -> Tensor:
        pairs = fields["dependent"][words] + fields["governor"][heads]
        return torch.as_tensor(self.relation(functional.relu(pairs)))
