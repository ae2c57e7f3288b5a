"""The error that every stage raises for something that the user can put right."""

from autoopt.transcript import Span


class InputError(Exception):
    """An input cannot be used. The message is one line that names the cause in the user's terms."""

    def __init__(self, message: str, span: Span | None = None) -> None:
        super().__init__(message)
        self.span = span
