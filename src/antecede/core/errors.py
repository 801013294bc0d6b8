"""The errors that antecede raises. Each message names the cause and the fix."""


class AntecedeError(Exception):
    """The base of every error that antecede raises on purpose."""


class InputError(AntecedeError, ValueError):
    """A text, a row or a file cannot be used as it is."""


class UsageError(AntecedeError, ValueError):
    """An option has a value that cannot be used."""


class ModelError(AntecedeError):
    """A parser, an encoder or a model folder is missing or damaged."""


def counted(count: int, noun: str) -> str:
    """For messages.

    >>> counted(1, "file"), counted(1200, "file")
    ('1 file', '1,200 files')
    """
    return f"{count:,} {noun}{'s' * (count != 1)}"
