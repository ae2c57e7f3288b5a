"""Tiny runs of both networks: from a pretrained folder through training to use."""

import itertools
import string

import numpy as np
import pytest
import torch

from autoopt.inference import SHIPPED, Models
from autoopt.words.reader import Reader
from autoopt.words.tags import TAGS
from autoopt_export.cli import main
from autoopt_export.words.crf import CRF
from autoopt_export.words.markup import plain_text
from autoopt_export.words.sources import further_records, written_problems
from autoopt_export.words.teacher import Teacher, align, train_teacher
from autoopt_export.words.weights import Trainee

TEXT = plain_text(written_problems()[0])


def tiny_encoder(folder, words):
    from transformers import BertConfig, BertModel, BertTokenizer

    letters = string.ascii_lowercase + string.digits
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.punctuation, *letters]
    pieces += [*(f"##{letter}" for letter in letters), "50", "500", "5000", "000", "point", *words]
    pieces = {piece: place for place, piece in enumerate(dict.fromkeys(pieces))}
    BertTokenizer(vocab=pieces).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 128, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(pieces), num_hidden_layers=2, **sizes)).save_pretrained(
        folder
    )
    return folder


def test_the_crf_agrees_with_a_sum_over_all_paths():
    torch.manual_seed(0)
    crf, scores = CRF(), torch.randn(3, len(TAGS))
    torch.nn.init.normal_(crf.learned)
    paths = torch.tensor(list(itertools.product(range(len(TAGS)), repeat=3)))
    with torch.no_grad():
        chances = torch.stack([-crf.loss(scores, path) for path in paths]).exp()
    assert chances.sum().item() == pytest.approx(1, abs=1e-4)
    assert crf.decode(scores) == paths[chances.argmax()].tolist()
    assert torch.isclose(crf.marginals(scores)[1, 3], chances[paths[:, 1] == 3].sum(), atol=1e-5)


def test_each_word_gets_the_length_of_its_shortest_split():
    (first, second), lengths = align([[[1, 2, 3], [4]], [[0, 1], [2, 3]]], [5, 4])
    assert lengths == [2, 1]
    assert first.tolist() == [[0, 1, 0, 0, 0], [0, 0, 0.5, 0.5, 0], [0, 0, 0, 0, 1]]
    assert second.tolist() == [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0.5, 0.5]]


def test_the_teacher_learns_from_encoders_that_split_differently(tmp_path):
    records = further_records(2)
    words = sorted({word.lower() for record in records for word in record.words})
    folders = [tiny_encoder(tmp_path / "a", words), tiny_encoder(tmp_path / "b", words[::2])]
    teacher = Teacher([f"{folder}:1:2" for folder in folders])
    scores = train_teacher(teacher, records[:1], records[1:], records, tmp_path, 40, 5e-3)
    assert scores["all"] > 0.7
    [chances] = np.load(tmp_path / "teacher.npz").values()
    assert chances.sum(1) == pytest.approx(np.ones(len(records[0].words)), abs=0.01)


def test_a_student_trains_exports_and_resumes(tmp_path):
    base, checkpoint = tiny_encoder(tmp_path / "base", ["the", "each"]), tmp_path / "student.pt"
    train = ["train", "words", "student", "--base", base, "--steps", 20, "--words", 500]
    assert main([*map(str, train), "--rate", "3e-3", "--out", str(checkpoint)]) == 0
    assert main(["onnx", "words", str(checkpoint), "--models", str(tmp_path)]) == 0

    trained = Trainee.load(checkpoint).reader().analyse(TEXT).scores.tags
    exported = Reader.of(Models(tmp_path)).analyse(TEXT).scores.tags
    resumed = Trainee.load(tmp_path).reader().analyse(TEXT).scores.tags
    assert (trained.argmax(1) == TAGS.index("O")).mean() > 0.6  # a fresh network has no favourite
    assert exported == pytest.approx(trained, abs=0.2)
    assert resumed == pytest.approx(trained, abs=0.2)


def test_training_can_resume_from_the_shipped_files():
    shipped = Reader.of(Models()).analyse(TEXT)
    assert Trainee.load(SHIPPED).reader().analyse(TEXT).transcript() == shipped.transcript()
