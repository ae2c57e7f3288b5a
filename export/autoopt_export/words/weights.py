"""Where a student comes from and goes to: the hub, a checkpoint, or the shipped ONNX file."""

import json
import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch

from autoopt.inference import Models
from autoopt.words.encoding import MOST_WORDS, Vocabulary
from autoopt.words.reader import Reader
from autoopt_export.checkpoints import load_checkpoint, save_checkpoint
from autoopt_export.words.generator import generate
from autoopt_export.words.markup import to_example
from autoopt_export.words.sources import choose_pieces, written_problems
from autoopt_export.words.student import Size, Student

VOCABULARY_SIZE = 11_000  # what fits in 16 MiB beside the encoder


@dataclass(frozen=True)
class Trainee:
    """A student with what is needed to rebuild it."""

    network: Student
    pieces: list[str]
    size: Size

    @classmethod
    def blank(cls, pieces: Sequence[str], size: Size) -> "Trainee":
        return cls(Student(len(pieces), size), list(pieces), size)

    @classmethod
    def pretrained(cls, name: str, problems: Sequence[str]) -> "Trainee":
        """From a BERT-style encoder on the hub or in a folder, with a vocabulary cut to fit."""
        from transformers import AutoModel, AutoTokenizer

        ids = AutoTokenizer.from_pretrained(name).get_vocab()
        encoder = AutoModel.from_pretrained(name)
        rng = random.Random(0)
        sample = [*problems, *written_problems(), *(generate(rng) for _ in range(5000))]
        pieces = choose_pieces(sorted(ids, key=ids.get), sample, VOCABULARY_SIZE)
        config = encoder.config
        size = Size(config.hidden_size, config.num_hidden_layers, config.num_attention_heads)
        trainee = cls.blank(pieces, size)
        trainee.network.take_pretrained(encoder.state_dict(), [ids[piece] for piece in pieces])
        return trainee

    @classmethod
    def load(cls, path: Path) -> "Trainee":
        """From a checkpoint, or from a folder of models such as the shipped one."""
        if path.is_dir():
            from autoopt_export.onnx_weights import load_weights

            models = Models(path)
            pieces = json.loads(models.path("words/vocabulary.json").read_text(encoding="utf-8"))
            trainee = cls.blank(pieces, Size(**models.about("words")["size"]))
            load_weights(trainee.network, models.path("words/student.onnx"))
            return trainee
        saved = load_checkpoint(path)
        trainee = cls.blank(saved["pieces"].split("\n"), Size(**saved["size"]))
        scales = saved["scales"]
        state = {name: weight * scales.get(name, 1) for name, weight in saved["weights"].items()}
        trainee.network.load_state_dict(state)
        return trainee

    def save(self, path: Path) -> None:
        """A checkpoint with matrices in int8, as they ship."""
        weights, scales = {}, {}
        for name, weight in self.network.state_dict().items():
            weights[name] = weight = weight.cpu()
            if weight.ndim == 2 and weight.numel() > 10_000:
                scales[name] = weight.abs().amax(1, True).clamp(min=1e-12) / 127
                weights[name] = (weight / scales[name]).round().to(torch.int8)
        about = {"pieces": "\n".join(self.pieces), "size": asdict(self.size)}
        save_checkpoint(path, about | {"weights": weights, "scales": scales})

    def reader(self) -> Reader:
        device = self.network.shapes.device

        @torch.no_grad()
        def run(words: np.ndarray) -> list[np.ndarray]:
            return [
                x.cpu().numpy() for x in self.network.eval()(torch.from_numpy(words).to(device))
            ]

        return Reader(Vocabulary(self.pieces), run)

    def export(self, folder: Path) -> float:
        """Writes the model into `folder`, and returns how far it strays from PyTorch."""
        from autoopt_export.manifest import write_manifest
        from autoopt_export.onnx_export import Axis, export_onnx

        vocabulary = Vocabulary(self.pieces)
        inputs = (to_example(problem, vocabulary).inputs for problem in written_problems()[:2])
        parity = export_onnx(
            self.network,
            folder / "student.onnx",
            [{"words": torch.from_numpy(words).long()[None]} for words in inputs],
            ["tags", "roles", "senses", "links", "verdicts"],
            {"words": {1: Axis("length", 3, 128, MOST_WORDS + 2)}},
            integer_products=lambda name: name.startswith("layers."),
            tolerance=0.3,
        )
        (folder / "vocabulary.json").write_text(json.dumps(self.pieces, separators=(",", ":")))
        write_manifest(folder, size=asdict(self.size))
        return parity.stored
