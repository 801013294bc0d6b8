"""The options that several commands share."""

import codecs
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, BadParameter, Option

from antecede.catalogue import RESOLVERS
from antecede.core.edit_options import Unit
from antecede.resolvers.constraints import Filter as FilterName


def _known_encoding(name: str | None) -> str | None:
    try:
        if name is not None:
            "".encode(codecs.lookup(name).name)
    except LookupError:
        raise BadParameter(f"{name!r} is no text encoding. Use one such as utf-8.") from None
    return name


Files = Annotated[
    list[Path] | None, Argument(help="Files to read, or - for standard input.", show_default=False)
]
Text = Annotated[str | None, Option("--text", help="Read this text instead of a file.")]
Output = Annotated[
    Path | None, Option("--output", "-o", help="Write here instead of to standard output.")
]
InputFormat = Annotated[
    Literal[
        "text",
        "markdown",
        "html",
        "srt",
        "vtt",
        "jsonl",
        "csv",
        "parquet",
        "conllu",
        "conll2012",
        "ptb",
    ]
    | None,
    Option(help="By default a file's ending gives its format."),
]
Encoding = Annotated[
    str | None,
    Option(help="By default UTF-8, UTF-16 or Windows-1252, as found.", callback=_known_encoding),
]
TextField = Annotated[str, Option(help="The key or column that holds the text.")]
Resolver = Annotated[str, Option(help=f"{', '.join(RESOLVERS)}, or a model's folder.")]
Filter = Annotated[
    FilterName | None, Option(help="Which noun phrases a rule-based resolver excludes.")
]
Parser = Annotated[str | None, Option(help="reader, or a spaCy pipeline's name or folder.")]
Threads = Annotated[int | None, Option(min=1, help="Threads for the encoder. By default, all.")]
MinProbability = Annotated[
    float, Option(min=0, max=1, help="Links that are less sure than this are not rewritten.")
]
FirstIn = Annotated[
    Unit | None, Option(help="Replace only an entity's first pronoun in each of these.")
]
Explain = Annotated[bool, Option("--explain", help="Show the candidates and the reasons.")]
Folder = Annotated[Path, Argument(file_okay=False, help="The folder to write.")]
Workers = Annotated[
    int | None, Option(min=1, help="Local processes. By default, one for each core.")
]
Scheduler = Annotated[str | None, Option(help="The address of a Dask scheduler.")]
