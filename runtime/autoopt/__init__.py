"""From a picture, LaTeX or a word problem to its checked optimum."""

from autoopt.api import read, solve, warm_up
from autoopt.batch import solve_many
from autoopt.errors import InputError
from autoopt.inputs import File, Text
from autoopt.options import Options
from autoopt.result import Result
from autoopt.transcript import Transcript
from autoopt_solver import Progress

__all__ = [
    "File",
    "InputError",
    "Options",
    "Progress",
    "Result",
    "Text",
    "Transcript",
    "read",
    "solve",
    "solve_many",
    "warm_up",
]
