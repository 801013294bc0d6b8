"""Name the extra that brings a missing package."""

from collections.abc import Iterator
from contextlib import contextmanager

from antecede.core.errors import ModelError


class MissingExtra(ModelError, ModuleNotFoundError):
    """A package that only some uses need is not installed."""


@contextmanager
def from_extra(extra: str) -> Iterator[None]:
    """Put this around the imports of an extra's packages."""
    try:
        yield
    except ModuleNotFoundError as error:
        message = f"This needs the package {error.name}. Install antecede's `{extra}` extra."
        raise MissingExtra(message, name=error.name) from error
