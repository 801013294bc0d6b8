"""The options that several commands share."""

import codecs
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, BadParameter, Option

from antecede.catalogue import RESOLVERS
from antecede.core import edit_options
from antecede.core.edit_options import HELP
from antecede.filtering.marks import Filter as FilterName
from antecede.runtime.reader.layout import KINDS

if TYPE_CHECKING:
    KindName = str
else:
    KindName = Literal[KINDS]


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
        "epub",
        "docx",
        "jsonl",
        "csv",
        "unquoted-tsv",
        "parquet",
        "conllu",
        "conll2012",
        "ptb",
    ]
    | None,
    Option(help="By default a file's ending gives its format."),
]
Markup = Annotated[
    Literal["text", "markdown", "html", "srt", "vtt"] | None,
    Option(help="What a table's texts are written in, unless a row's markup key says."),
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
Parser = Annotated[
    str | None, Option(help="reader, for standard's parse, or a spaCy pipeline's name or folder.")
]
Threads = Annotated[int | None, Option(min=1, help="Threads for the encoder. By default, all.")]

Cast = Annotated[
    Path | None, Option(help="A CSV file that says which names are one entity, and its pronouns.")
]
MinProbability = Annotated[float | None, Option(min=0, max=1, help=HELP["min_probability"])]
FirstIn = Annotated[edit_options.Unit | None, Option(help=HELP["first_in"])]
Replace = Annotated[list[str], Option(metavar="LIST", help=HELP["replace"])]
Style = Annotated[edit_options.Style, Option(help=HELP["style"])]
KeepQuotes = Annotated[bool, Option("--keep-quotes", help=HELP["keep_quotes"])]
Names = Annotated[edit_options.Names, Option(help=HELP["names"])]
Split = Annotated[
    int | None,
    Option(
        min=1,
        metavar="CHARACTERS",
        help="Cut each text into chunks of at most this size, and write a row of JSON Lines for "
        "each. A name is put in only where its chunk lacks it.",
    ),
]
PRONOUNS = list(edit_options.DEFAULTS.targets)
Kind = Annotated[KindName | None, Option(help="Only entities of this kind, with --summary.")]
Explain = Annotated[bool, Option("--explain", help="Show the candidates and the reasons.")]
Folder = Annotated[Path, Argument(file_okay=False, help="The folder to write.")]
Workers = Annotated[
    int | None, Option(min=1, help="Local processes. By default, one for each core.")
]
Scheduler = Annotated[str | None, Option(help="The address of a Dask scheduler.")]
