"""Plain pictures of generated formulations: enough to try the pipeline, not to read real pages."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from autoopt.translator.dialect import to_latex
from autoopt_export.labels import Labelled, write_labels
from autoopt_export.translator.pairs import generate

_MARGIN = 12


def typed(text: str) -> Image.Image:
    font = ImageFont.load_default(24)
    *_, right, bottom = ImageDraw.Draw(Image.new("L", (1, 1))).textbbox((0, 0), text, font)
    page = Image.new("L", (int(right) + 2 * _MARGIN, int(bottom) + 2 * _MARGIN), "white")
    ImageDraw.Draw(page).text((_MARGIN, _MARGIN), text, "black", font)
    return page


def write_pictures(folder: Path, count: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    examples = []
    for seed in range(count):
        pyomo, path = generate(seed).pyomo, folder / f"{seed:06}.png"
        typed(pyomo.replace("**", "^").replace("==", "=")).save(path)
        examples.append(Labelled(to_latex(pyomo), pyomo, path))
    write_labels(folder / "labels.jsonl", examples)
