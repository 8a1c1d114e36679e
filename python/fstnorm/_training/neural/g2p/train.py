"""The G2P training loop. It saves after each epoch, and resumes from what it saved."""

import logging
import random
from collections import defaultdict
from itertools import islice

import torch
from torch.nn import functional

from fstnorm._training.data.recipe import Recipe
from fstnorm._training.neural.g2p.examples import Example, TrainingSet
from fstnorm._training.neural.g2p.network import Network
from fstnorm._training.neural.muon import Muon

_LOG = logging.getLogger(__name__)
_BATCH_WORDS = 256
_LEARNING_RATE = 3e-3


def _batches(examples: list[Example], rng: random.Random) -> list[list[Example]]:
    """Batches of words of one length, which need neither padding nor masks."""
    rng.shuffle(examples)
    by_length = defaultdict(list)
    for example in examples:
        by_length[len(example[1])].append(example)
    batches = []
    for group in map(iter, by_length.values()):
        while batch := list(islice(group, _BATCH_WORDS)):
            batches.append(batch)
    rng.shuffle(batches)
    return batches


def _optimizers(network: Network) -> list[torch.optim.Optimizer]:
    """Muon for the layers' matrices, which converge under it in far fewer steps; else AdamW."""
    matrices = [m.weight for m in network.layers.modules() if isinstance(m, torch.nn.Linear)]
    others = [p for p in network.parameters() if all(p is not matrix for matrix in matrices)]
    return [Muon(matrices, weight_decay=0.15), torch.optim.AdamW(others, weight_decay=0.01)]


def _loss(
    network: Network, batch: list[Example], letters: str, phones: dict[str, int]
) -> torch.Tensor:
    words = torch.tensor([[letters.index(c) + 1 for c in word] for _, word, _ in batch])
    scores = network(words, torch.tensor([convention for convention, _, _ in batch]))
    total = functional.ctc_loss(
        scores.log_softmax(-1).transpose(0, 1),
        torch.tensor([phones[phone] for _, _, known in batch for phone in known]),
        torch.full((len(batch),), scores.shape[1]),
        torch.tensor([len(known) for _, _, known in batch]),
        reduction="sum",
        zero_infinity=True,
    )
    return total / _BATCH_WORDS


def train(recipe: Recipe, training_set: TrainingSet) -> Network:
    settings = recipe.settings["g2p"]
    phones = {phone: number for number, phone in enumerate(training_set.phones(), 1)}
    torch.manual_seed(0)
    network = Network(len(training_set.letters), len(phones), len(training_set.dictionaries))
    optimizers = _optimizers(network)
    checkpoint = recipe.work_folder / "g2p.checkpoint"
    parts: list[Network | torch.optim.Optimizer] = [network, *optimizers]
    epochs_done = 0
    if checkpoint.exists():
        epochs_done, states = torch.load(checkpoint, weights_only=True)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)

    for epoch in range(epochs_done, settings["epochs"]):
        rng = random.Random(epoch)
        torch.manual_seed(epoch)
        batches = _batches(training_set.epoch(rng, settings["borrowed_share"]), rng)
        total_loss = 0.0
        for step, batch in enumerate(batches):
            progress = (epoch + step / len(batches)) / settings["epochs"]
            loss = _loss(network, batch, training_set.letters, phones)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 3.0)
            for optimizer in optimizers:
                optimizer.param_groups[0]["lr"] = _LEARNING_RATE * min(50 * progress, 1 - progress)
                optimizer.step()
                optimizer.zero_grad()
            total_loss += loss.item()
        _LOG.info("G2P epoch %d: loss %.3f", epoch + 1, total_loss / len(batches))
        partial = checkpoint.with_suffix(".partial")
        torch.save((epoch + 1, [part.state_dict() for part in parts]), partial)
        partial.replace(checkpoint)
    network.eval()
    return network
