"""What `evaluate` does with the published sets of hard pronouns."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from antecede.catalogue import make_resolver
from antecede.cli.streams import progress_bar
from antecede.core.errors import InputError, UsageError
from antecede.evaluation.choice_sets import READERS, ChoiceExample, read_gap
from antecede.evaluation.metrics import choices
from antecede.evaluation.tables import Table
from antecede.pipeline import Pipeline
from antecede.resolvers.knowledge.resolver import KnowledgeResolver
from antecede.studies.hard_pronouns import BASELINES, hard_study
from antecede.syntax.parser import Parser
from antecede.training.pairs import knowledge_pairs

Example = TypeVar("Example")
Result = TypeVar("Result")


def _read(reader: Callable[[Path], list[Example]], files: Sequence[Path]) -> list[Example]:
    if examples := [example for path in files for example in reader(path)]:
        return examples
    raise InputError(f"{files[0]} has no examples. Check the file.")


def _run(
    pipelines: Sequence[Pipeline],
    examples: Sequence[Example],
    work: Callable[[Pipeline, Example], Result],
) -> dict[str, list[Result]]:
    runs: dict[str, list[Result]] = {}
    for pipeline in pipelines:
        results = runs[pipeline.name] = []
        with progress_bar(pipeline.name) as advance:
            for example in examples:
                results.append(work(pipeline, example))
                advance(len(results) / len(examples))
    return runs


def evaluate_set(
    files: Sequence[Path], format: str, pipelines: Sequence[Pipeline], errors: bool
) -> list[Table]:
    if format == "gap":
        if errors:
            raise UsageError("--errors does not list GAP's. Leave it out.")
        rows = _read(read_gap, files)
        answers = _run(
            pipelines, rows, lambda p, row: choices.gap_answers(row, p.resolve(row.text))
        )
        return [choices.gap_table(rows, answers)]
    examples: list[ChoiceExample] = _read(READERS[format], files)
    runs = _run(pipelines, examples, choices.mark_choice)
    listed = [choices.choice_errors(examples, runs[pipelines[0].name])] if errors else []
    return [choices.choice_table(runs), *listed]


def repeat_study(
    files: Sequence[Path],
    training: Path,
    names: Sequence[str],
    load: Callable[[str], Pipeline],
    parser: Parser,
) -> list[Table]:
    """The first of `names` lends its knowledge to Tables 2, 4 and 5. All are in Table 3."""
    resolver = make_resolver(names[0])
    if not isinstance(resolver, KnowledgeResolver):
        raise UsageError(f"{names[0]} is no knowledge model, so it has no components to study.")
    sets = [_read(READERS["dpr"], paths) for paths in ([training], files)]
    if any(len(example.candidates) != 2 for example in sets[1]):
        raise InputError("The study needs exactly two candidates for each test sentence.")
    runs = _run([load(name) for name in (*BASELINES, *names)], sets[1], choices.mark_choice)
    learn, test = (list(knowledge_pairs(s, resolver.ranker.sources, parser)) for s in sets)
    return hard_study(learn, test, runs, names[0])
