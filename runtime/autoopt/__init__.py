"""From a picture, LaTeX or a word problem to its checked optimum."""

from autoopt.api import read, solve, warm_up
from autoopt.batch import solve_many
from autoopt.conversion import convert
from autoopt.errors import InputError
from autoopt.inputs import File, Text
from autoopt.options import Options
from autoopt.result import Progress, Result
from autoopt.transcript import Transcript

__all__ = [
    "File",
    "InputError",
    "Options",
    "Progress",
    "Result",
    "Text",
    "Transcript",
    "convert",
    "read",
    "solve",
    "solve_many",
    "warm_up",
]
