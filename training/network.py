"""The network that is trained, its loss, and its export."""

import json
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel

from core.reader.encoding import MARKS
from core.reader.labels import Group, all_columns, columns_of
from core.reader.model import FORMAT

from .targets import Targets

BASE = "sentence-transformers/all-MiniLM-L6-v2"
# 16-bit arithmetic halves the time on a processor built for it, and is slow on any other.
HAS_FAST_HALVES = torch.cpu._is_avx512_bf16_supported()
NEVER = -1e4  # a score that no softmax picks
HEAD_GAIN = 2.0  # the base model's states are small, so without this the head learns slowly
NAME_WEIGHT, NAMELESS_WEIGHT = 0.6, 0.25  # of one word piece, against one figure or sentence


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.base = AutoModel.from_pretrained(
            BASE,
            add_pooling_layer=False,
            attention_probs_dropout_prob=0.0,
            attn_implementation="eager",
        )
        embeddings = self.base.embeddings
        # Words that no example holds then stay comparable with those that do.
        embeddings.word_embeddings.requires_grad_(False)
        unmarked = embeddings.token_type_embeddings.weight[0].detach().repeat(len(MARKS), 1)
        unmarked[1:] += 0.01 * torch.randn_like(unmarked[1:])
        embeddings.token_type_embeddings = nn.Embedding.from_pretrained(unmarked, freeze=False)
        self.head = nn.Linear(self.base.config.hidden_size, len(all_columns()))
        usual = {"asks": -1.0, "names:irrelevant": 2.0}
        for at, column in enumerate(all_columns()):
            self.head.bias.data[at] = usual.get(column, usual.get(column.partition(":")[0], 0.0))

    def forward(self, ids: Tensor, marks: Tensor, attended: Tensor | None = None) -> Tensor:
        states = self.base(input_ids=ids, token_type_ids=marks, attention_mask=attended)
        return self.head(states.last_hidden_state) * HEAD_GAIN

    def loss(self, batch: Sequence[Targets]) -> Tensor:
        """The mean loss of a batch, whose messages are all of one domain."""
        ids = pad_sequence([torch.tensor(each.ids) for each in batch], batch_first=True)
        marks = pad_sequence([torch.tensor(each.marks) for each in batch], batch_first=True)
        with torch.autocast("cpu", torch.bfloat16, enabled=HAS_FAST_HALVES):
            scores = self(ids, marks, ids != 0)[:, 1:].float()

        def columns(group: Group) -> Tensor:
            return scores[:, :, columns_of(batch[0].domain, group)]

        total = _asks_loss(columns("asks"), batch) + _names_loss(columns("names"), batch)
        for group in ("figures", "changes", "roles"):
            spans: list[tuple[Any, ...]] = [
                (row, *each) for row, one in enumerate(batch) for each in getattr(one, group)
            ]
            if spans:
                pooled = _means(columns(group), [(span[0], span[1]) for span in spans])
                if group == "figures":
                    pooled = pooled.masked_fill(~torch.tensor([span[3] for span in spans]), NEVER)
                wanted = torch.tensor([span[2] for span in spans])
                total = total + cross_entropy(pooled, wanted, reduction="sum")
        return total / len(batch)

    def export(self, vocabulary: Sequence[str], path: Path) -> None:
        """Writes one file: the weights as 8-bit integers, the vocabulary and the labels."""
        self.eval()
        length = {1: torch.export.Dim("length", max=512)}
        sample = (torch.arange(1000, 1012)[None], torch.zeros(1, 12, dtype=torch.long))
        program = torch.onnx.export(
            self, sample, input_names=["ids", "marks"], dynamic_shapes=[length, length]
        )
        whole = program.model_proto
        del whole.graph.value_info[:]
        for node in whole.graph.node:
            del node.metadata_props[:]  # stack traces, with the paths of this machine
        with TemporaryDirectory() as folder:
            quantize_dynamic(
                whole, Path(folder) / "small.onnx", per_channel=True, reduce_range=True
            )
            small = onnx.load(Path(folder) / "small.onnx")
        about = {"format": FORMAT, "base": BASE, "columns": json.dumps(all_columns())}
        onnx.helper.set_model_props(small, about | {"vocabulary": "\n".join(vocabulary)})
        del small.graph.metadata_props[:]
        onnx.save(small, path)


def _held(scores: Tensor, spans: Sequence[tuple[int, slice]]) -> tuple[Tensor, Tensor]:
    """Each span's message, and which of its pieces lie in the span."""
    places = torch.arange(scores.shape[1])
    starts, stops = torch.tensor([(held.start, held.stop) for _, held in spans]).T
    inside = (places >= starts[:, None]) & (places < stops[:, None])
    return scores[[row for row, _ in spans]], inside[:, :, None]


def _means(scores: Tensor, spans: Sequence[tuple[int, slice]]) -> Tensor:
    rows, inside = _held(scores, spans)
    return (rows * inside).sum(dim=1) / inside.sum(dim=1).clamp(min=1)


def _asks_loss(scores: Tensor, batch: Sequence[Targets]) -> Tensor:
    """Pushes what a sentence asks above zero and the rest below (Su and others, 2022: ZLPR)."""
    spans = [(row, held) for row, each in enumerate(batch) for held, _ in each.asks]
    rows, inside = _held(scores, spans)
    pooled = (_means(scores, spans) + rows.masked_fill(~inside, NEVER).amax(dim=1)) / 2
    wanted = torch.zeros_like(pooled, dtype=torch.bool)
    spared = wanted.clone()
    sentences = [(asked, each.unmarked) for each in batch for _, asked in each.asks]
    for at, (asked, unmarked) in enumerate(sentences):
        wanted[at, asked] = True
        spared[at, [*asked, *unmarked]] = True
    zero = torch.zeros(len(spans), 1)
    unwanted = torch.cat([pooled.masked_fill(spared, NEVER), zero], dim=1).logsumexp(dim=1)
    missed = torch.cat([(-pooled).masked_fill(~wanted, NEVER), zero], dim=1).logsumexp(dim=1)
    return (unwanted + missed).sum()


def _names_loss(scores: Tensor, batch: Sequence[Targets]) -> Tensor:
    wanted = torch.full(scores.shape[:2], -100)
    for row, each in enumerate(batch):
        wanted[row, : len(each.names)] = torch.tensor(each.names, dtype=torch.long)
    weights = torch.full(scores.shape[2:], NAME_WEIGHT)
    weights[0] = NAMELESS_WEIGHT
    return cross_entropy(scores.flatten(0, 1), wanted.flatten(), weight=weights, reduction="sum")
