"""The shipped network: a MiniLM encoder over words, with heads for tags, roles and links."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from autoopt.words.encoding import (
    MOST_WORDS,
    PIECES,
    SENSES,
    SENTENCE,
    SHAPE,
    SHAPES,
    STEM,
    Link,
    Role,
    Verdict,
)
from autoopt.words.tags import TAGS

BASE = "sentence-transformers/all-MiniLM-L6-v2"
_REACH = 24  # distances beyond this many words look alike
# Hints are single numbers that must grow to several units, at the learning rate of weights.
_HINT_GAIN = 10.0
_ECHOES, _ECHO_WIDTH = 4, 32
_MENTIONS = 6  # how far a number can count
_PRETRAINED_NAMES = {
    "embeddings.position_embeddings": "positions",
    "embeddings.LayerNorm": "norm",
    r"encoder.layer.(\d+).attention.output.dense": r"layers.\1.mix",
    r"encoder.layer.(\d+).attention.output.LayerNorm": r"layers.\1.first_norm",
    r"encoder.layer.(\d+).intermediate.dense": r"layers.\1.widen",
    r"encoder.layer.(\d+).output.dense": r"layers.\1.narrow",
    r"encoder.layer.(\d+).output.LayerNorm": r"layers.\1.second_norm",
}


@dataclass(frozen=True)
class Size:
    width: int = 384
    layers: int = 6
    heads: int = 12
    link_width: int = 96


class Hints(nn.Module):
    """A learned score for each pair of words: their distance, a common stem, a common sentence.

    "Hours of sewing" finds "the sewing machine" through these, even for words never seen before.
    """

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.distance = nn.Parameter(torch.zeros(channels, 2 * _REACH + 1))
        self.common = nn.Parameter(torch.zeros(2, channels, 1, 1))

    def forward(self, distances: Tensor, shared: Tensor) -> Tensor:
        """`shared[text, stem or sentence, word, word]` gives `[text, channel, word, word]`."""
        table = _HINT_GAIN * self.distance
        # A look-up's gradient is slow on a GPU, so training passes the distances one-hot.
        by_distance = table @ distances if distances.is_floating_point() else table[:, distances]
        common = (_HINT_GAIN * self.common.flatten(1).T).expand(shared.shape[0], -1, -1)
        scores = by_distance.to(shared.dtype) + common.contiguous() @ shared.flatten(2)
        return scores.unflatten(2, shared.shape[2:])


class Layer(nn.Module):
    def __init__(self, size: Size) -> None:
        super().__init__()
        self.heads = size.heads
        self.project = nn.Linear(size.width, 3 * size.width)
        self.hints = Hints(size.heads)
        self.mix = nn.Linear(size.width, size.width)
        self.first_norm = nn.LayerNorm(size.width, 1e-12)
        self.widen = nn.Linear(size.width, 4 * size.width)
        self.narrow = nn.Linear(4 * size.width, size.width)
        self.second_norm = nn.LayerNorm(size.width, 1e-12)
        self.drop = nn.Dropout(0)

    def forward(self, states: Tensor, pairs: Sequence[Tensor], padding: Tensor) -> Tensor:
        query, key, value = (
            self.project(states).unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        )
        bias = self.hints(*pairs) + padding
        if states.is_cuda:
            mixed = functional.scaled_dot_product_attention(query, key, value, bias)
        else:  # the same, in a form that exports to fewer operations
            mixed = (query * query.shape[-1] ** -0.5 @ key.mT + bias).softmax(-1) @ value
        states = self.first_norm(states + self.drop(self.mix(mixed.transpose(1, 2).flatten(2))))
        return self.second_norm(
            states + self.drop(self.narrow(functional.gelu(self.widen(states))))
        )


class Echoes(nn.Module):
    """Links two words if the words that each attends to have a stem in common.

    The 2 of "2 hours of sewing" looks at "sewing", and so does the 40 of "sewing has 40 hours".
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(width, 2 * _ECHOES * _ECHO_WIDTH)
        self.hints = Hints(_ECHOES)
        self.gains = nn.Parameter(torch.zeros(len(Link), _ECHOES))
        with torch.no_grad():  # one head starts on a name's words, the others on what follows
            offsets = torch.arange(-_REACH, _REACH + 1) - torch.arange(_ECHOES)[:, None]
            self.hints.distance.copy_(-offsets.abs().clamp(max=8) / _HINT_GAIN)
            self.gains[Link.SAME, 0] = self.gains[Link.ROW, 1:] = 0.5

    def forward(self, states: Tensor, pairs: Sequence[Tensor], padding: Tensor) -> Tensor:
        query, key = self.project(states).unflatten(2, (2, _ECHOES, -1)).permute(2, 0, 3, 1, 4)
        looks = (query * _ECHO_WIDTH**-0.5 @ key.mT + self.hints(*pairs) + padding).softmax(-1)
        echoes = looks @ pairs[1][:, :1] @ looks.mT
        gains = (_HINT_GAIN * self.gains).expand(states.shape[0], -1, -1).contiguous()
        return (gains @ echoes.flatten(2)).unflatten(2, echoes.shape[2:])


class Neighbours(nn.Module):
    """Lets a number point at a variable by counting: the last mention, the next but one."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.choose = nn.Linear(width, len(Link) * (2 * _MENTIONS + 1))

    def forward(self, states: Tensor, tags: Tensor) -> Tensor:
        chances = tags.detach().softmax(-1)
        first = TAGS.index("B-VAR")
        begins, inside = chances[..., first], chances[..., first] + chances[..., first + 1]
        counts = begins.cumsum(1)
        apart = (counts[:, None] - counts[..., None]).clamp(-_MENTIONS, _MENTIONS)
        ranks = torch.arange(-_MENTIONS, _MENTIONS + 1, device=states.device)[:, None]
        near = (1 - (apart[:, :, None] - ranks).abs()).relu() * inside[:, None, None]
        return (2 * self.choose(states).unflatten(2, (len(Link), -1)) @ near).transpose(1, 2)


class Student(nn.Module):
    """Takes `Vocabulary.encode`'s rows, padded with zeros, and gives the fields of `Scores`."""

    def __init__(self, pieces: int, size: Size) -> None:
        super().__init__()
        width = size.width
        self.pieces = nn.Embedding(pieces, width)
        self.positions = nn.Embedding(MOST_WORDS + 2, width)
        self.shapes = nn.Parameter(torch.zeros(SHAPES, width))
        self.norm = nn.LayerNorm(width, 1e-12)
        self.drop = nn.Dropout(0)
        self.layers = nn.ModuleList(Layer(size) for _ in range(size.layers))
        self.head = nn.Sequential(nn.Linear(width, width), nn.GELU())
        self.classes = nn.Linear(width, len(TAGS) + len(Role) + len(SENSES) + len(Verdict))
        self.ends = nn.Linear(width, 2 * len(Link) * size.link_width)
        self.link_hints = Hints(len(Link))
        self.echoes = Echoes(width)
        self.neighbours = Neighbours(width)

    def forward(self, words: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor]:
        ids, stems, sentences = words[..., :PIECES], words[..., STEM], words[..., SENTENCE]
        present = (ids > 0).float()
        states = (self.pieces(ids) * present[..., None]).sum(2) * present.sum(2, True).clamp(
            min=1
        ).rsqrt()
        places = torch.arange(words.shape[1], device=words.device)
        shapes = (words[..., SHAPE, None] == torch.arange(SHAPES, device=words.device)).float()
        states = self.drop(self.norm(states + self.positions(places) + shapes @ self.shapes))

        kind = torch.bfloat16 if torch.is_autocast_enabled(words.device.type) else torch.float32
        steps = (places - places[:, None]).clamp(-_REACH, _REACH).flatten() + _REACH
        if self.training:
            steps = (torch.arange(2 * _REACH + 1, device=words.device)[:, None] == steps).to(kind)
        same_stem = (stems[:, None] == stems[..., None]) & (stems > 0)[:, None]
        same_sentence = sentences[:, None] == sentences[..., None]
        pairs = steps, torch.stack([same_stem.to(kind), same_sentence.to(kind)], 1)
        padding = ((present[:, None, None, :, 0] - 1) * 1e4).to(kind)
        for layer in self.layers:
            states = layer(states, pairs, padding)

        states = states + self.head(states)
        sizes = [len(TAGS), len(Role), len(SENSES), len(Verdict)]
        tags, roles, senses, verdicts = self.classes(states).float().split(sizes, -1)
        source, target = self.ends(states).unflatten(2, (2, len(Link), -1)).permute(2, 0, 3, 1, 4)
        links = source * source.shape[-1] ** -0.5 @ target.mT + self.link_hints(*pairs)
        links = links + self.echoes(states, pairs, padding) + self.neighbours(states, tags)
        return tags, roles, senses, links.float(), verdicts[:, 0]

    def set_dropout(self, share: float) -> None:
        for module in self.modules():
            if isinstance(module, nn.Dropout):
                module.p = share

    def take_pretrained(self, weights: dict[str, Tensor], rows: Sequence[int]) -> None:
        """Starts from a BERT encoder's weights, keeping these rows of its vocabulary."""
        state = {"pieces.weight": weights["embeddings.word_embeddings.weight"][list(rows)]}
        for name, weight in weights.items():
            for old, new in _PRETRAINED_NAMES.items():
                if re.match(old, name):
                    state[re.sub(old, new, name)] = weight
        state["positions.weight"] = (
            state["positions.weight"] + weights["embeddings.token_type_embeddings.weight"][0]
        )
        for layer in range(len(self.layers)):
            for part in ("weight", "bias"):
                names = (
                    f"encoder.layer.{layer}.attention.self.{x}.{part}"
                    for x in ("query", "key", "value")
                )
                state[f"layers.{layer}.project.{part}"] = torch.cat(
                    [weights[name] for name in names]
                )
        self.load_state_dict(self.state_dict() | state)
