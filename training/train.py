"""Trains the reader on every example and writes data/reader/model.onnx: `make train`."""

import argparse
import json
import random
import time
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import torch
from transformers import AutoTokenizer

from core.reader.encoding import Encoder
from core.reader.labels import DOMAINS
from core.reader.model import MODEL_FILE
from core.zoning.uses.names import listed_names

from .examples import FOLDER, Example, Piece, read_examples
from .network import BASE, Network
from .targets import Targets, targets_of
from .variation import Varier

SEED, EPOCHS = 1, 11
RATE, FRESH_RATE = 2e-4, 1.5e-3  # for the base model, and for the weights that are new
WARM_UP = 0.05  # of the steps
BATCH_PIECES, BATCH_MESSAGES = 900, 32
CHECKPOINT = Path(__file__).parent.parent / "build" / "reader.pt"
LOOK_UPS = Path(__file__).parent.parent / "tests" / "cases"


def all_examples() -> list[Example]:
    """The marked-up examples, and the questions on which search is developed."""
    examples = [each for path in sorted(FOLDER.glob("*.txt")) for each in read_examples(path)]
    for domain in DOMAINS:
        lines = (LOOK_UPS / f"lookups-{domain}.jsonl").read_text(encoding="utf-8").splitlines()
        questions = [json.loads(line)["question"] for line in lines]
        examples += [
            Example(domain, (Piece(question), Piece(intents=("law",))), intents_only=True)
            for question in questions
        ]
    return list(dict.fromkeys(examples))


def batches(targets: Sequence[Targets], shuffler: random.Random) -> list[list[Targets]]:
    """Messages of one domain and about one length go together, so that little is padding."""
    ordered = sorted(targets, key=lambda t: (t.domain, len(t.ids) * shuffler.uniform(0.9, 1.1)))
    made: list[list[Targets]] = [[]]
    for each in ordered:
        batch = made[-1]
        is_full = len(batch) >= min(BATCH_MESSAGES, BATCH_PIECES // len(each.ids))
        if batch and (is_full or batch[0].domain != each.domain):
            made.append([])
        made[-1].append(each)
    shuffler.shuffle(made)
    return made


def epochs(count: int, encoder: Encoder) -> Iterator[list[list[Targets]]]:
    examples, shuffler = all_examples(), random.Random(SEED)
    varier = Varier(examples, {"use": listed_names()}, SEED)
    for _ in range(count):
        targets = (targets_of(varier.vary(example), encoder) for example in examples)
        yield batches([each for each in targets if each], shuffler)


def train(count: int, path: Path, checkpoint: Path) -> None:
    """A run that was stopped goes on from `checkpoint`, which is written after each epoch."""
    torch.manual_seed(SEED)
    numbers = AutoTokenizer.from_pretrained(BASE).get_vocab()
    vocabulary, network = sorted(numbers, key=numbers.get), Network().train()
    fresh = [*network.head.parameters(), network.base.embeddings.token_type_embeddings.weight]
    rest = [p for p in network.parameters() if p.requires_grad and all(p is not f for f in fresh)]
    optimizer = torch.optim.AdamW([{"params": rest}, {"params": fresh}], fused=True)
    started, finished = time.monotonic(), 0
    if checkpoint.exists():
        finished, weights, moments = torch.load(checkpoint)
        network.load_state_dict(weights)
        optimizer.load_state_dict(moments)
    for number, epoch in islice(enumerate(epochs(count, Encoder(vocabulary))), finished, None):
        total = 0.0
        for step, batch in enumerate(epoch):
            done = (number + (step + 1) / len(epoch)) / count
            share = min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
            for group, rate in zip(optimizer.param_groups, (RATE, FRESH_RATE), strict=True):
                group["lr"] = rate * share
            loss = network.loss(batch)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 5.0)
            optimizer.step()
            optimizer.zero_grad()
            total += loss.item() / len(epoch)
        minutes = (time.monotonic() - started) / 60
        print(f"Epoch {number + 1} of {count}: loss {total:.3f}, {minutes:.1f} minutes", flush=True)
        checkpoint.parent.mkdir(exist_ok=True)
        torch.save((number + 1, network.state_dict(), optimizer.state_dict()), checkpoint)
    network.export(vocabulary, path)
    checkpoint.unlink()
    print(f"Wrote {path}, {path.stat().st_size / 1e6:.1f} MB.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=EPOCHS)
    parser.add_argument("--output", type=Path, default=MODEL_FILE)
    parser.add_argument("--checkpoint", type=Path, default=CHECKPOINT)
    arguments = parser.parse_args()
    train(arguments.epochs, arguments.output, arguments.checkpoint)
