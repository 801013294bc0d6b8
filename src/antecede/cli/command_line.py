"""The command that makes a report again, with the cast list that was saved from it."""

import os
import re
import shlex
from collections.abc import Sequence

from typer import Context

from antecede.report.page import CAST_FILE


def with_saved_cast(context: Context) -> str:
    """It has the options that the user gave, so that nothing else changes."""
    given = {
        name: value
        for name, value in context.params.items()
        if (source := context.get_parameter_source(name)) and source.name == "COMMANDLINE"
    }
    files = [str(file) for file in given.pop("files", ())]
    given["cast"] = CAST_FILE
    if str(given.get("output", "-")) == "-":
        given["output"] = "corrected.html"
    options = []
    for name, value in given.items():
        flag = "--" + name.replace("_", "-")
        for one in value if isinstance(value, list | tuple) else [value]:
            options += [flag] if one is True else [flag, str(one)]
    like_options = any(file.startswith("-") for file in files)
    words = [*options, "--", *files] if like_options else [*files, *options]
    join = for_powershell if os.name == "nt" else shlex.join
    return join(["antecede", "resolve", *words])


def for_powershell(words: Sequence[str]) -> str:
    """It takes curly quotation marks for straight ones.

    >>> print(for_powershell(["resolve", "Tom’s $5 & co.txt"]))
    resolve 'Tom’’s $5 & co.txt'
    """
    quoted = ("'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'" for word in words)
    plain = re.compile(r"(?:--)?[A-Za-z][\w.:/\\-]*")
    return " ".join(w if plain.fullmatch(w) else q for w, q in zip(words, quoted, strict=True))
