"""Greedy decoding of a whole picture, with a doubt wherever the model hesitated."""

import json
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from PIL import Image

from autoopt.errors import InputError
from autoopt.inference import Models
from autoopt.paper.picture import pixels
from autoopt.transcript import Alternative, Box, Doubt, Span, Transcript

SETTINGS_FILE = "settings.json"
SURE = 0.9
REVIEW = "A whole-picture model read this, and it can skip a row. Compare it with the picture."


class Choice(NamedTuple):
    """A token, and the one that came second."""

    piece: bytes
    probability: float
    rival: bytes
    rival_probability: float


def read(pages: Iterable[Image.Image], models: Models) -> tuple[Transcript, ...]:
    """One transcript for each page that has writing."""
    found = []
    for index, page in enumerate(pages):
        darkest, lightest = np.ravel(page.convert("L").getextrema())
        # The decoder would write a plausible model for an empty page, too.
        if lightest - darkest < 16:
            continue
        choices, finished = decode(page, models)
        if not finished:
            raise InputError("The whole-picture model did not come to the end of this picture.")
        if choices:
            found.append(_transcript(choices, Box(0, 0, *page.size, index)))
    if not found:
        raise InputError("No optimization problem was found in the picture.")
    return tuple(found)


def decode(page: Image.Image, models: Models) -> tuple[list[Choice], bool]:
    """The tokens, and whether the model ended before its limit."""
    settings = json.loads(models.path(f"paper/{SETTINGS_FILE}").read_bytes())
    pieces = [piece.encode("latin-1") for piece in settings["pieces"]]
    picture = pixels(page, settings["width"], settings["height"])[None]
    [memory] = models.network("paper/encoder").run(pixels=picture)
    step = models.network("paper/decoder")
    # The history opens with one entry that is never read, so that it is never empty.
    history = np.zeros_like(memory[:, :, :, :1])
    token = settings["start"]
    choices: list[Choice] = []
    for position in range(settings["longest"]):
        token_and_place = {"token": np.array([token]), "position": np.array([position])}
        probabilities, latest = step.run(**token_and_place, memory=memory, history=history)
        history = np.concatenate([history, latest], axis=3)
        token, rival = np.argpartition(-probabilities, (0, 1))[:2].tolist()
        if token == settings["end"]:
            return choices, True
        chances = probabilities[[token, rival]].tolist()
        choices.append(Choice(pieces[token], chances[0], pieces[rival], chances[1]))
    return choices, False


def text_of(choices: Iterable[Choice]) -> str:
    return b"".join(choice.piece for choice in choices).decode(errors="ignore")


def _transcript(choices: list[Choice], page: Box) -> Transcript:
    latex = text_of(choices)
    doubts = [Doubt(REVIEW, Span(0, len(latex)), page)]
    for i, choice in enumerate(choices):
        if choice.probability < SURE and choice.piece.strip():
            span = Span(len(text_of(choices[:i])), len(text_of(choices[: i + 1])))
            rival = Alternative(choice.rival.decode(errors="ignore"), choice.rival_probability)
            message = f"“{latex[span.start : span.end].strip()}” may be misread."
            doubts.append(Doubt(message, span, page, (rival,)))
    return Transcript(latex, tuple(doubts))
