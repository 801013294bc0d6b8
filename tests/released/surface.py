"""List what a program can call: for each name, command and route, what it accepts and requires."""

import inspect
from typing import Literal, get_args, get_origin, get_type_hints

from typer.main import get_command

import antecede
from antecede.catalogue import make_resolver
from antecede.cli.app import app
from antecede.core.edit_options import EditOptions
from antecede.service.app import Settings, create_app

#: The members that the first release's docs/api.md names.
MEMBERS = {
    "Pipeline": "name resolve resolve_many choose noun_phrases parse prepare",
    "Resolution": "text resolver links chains entities rewrite edits to_dict",
    "Link": "pronoun status antecedents referents probability evidence to_dict",
    "Choice": "resolver index probabilities candidates evidence to_dict",
    "Span": "start end text",
    "Edit": "start end text",
    "EntitySummary": "names mentions pronouns",
    "NounPhrase": "span attributes mark to_dict",
}


def _entry(accepts=(), requires=()):
    return {"accepts": sorted(accepts), "requires": sorted(requires)}


def _signature(function):
    accepts, requires = [], []
    parameters = dict(inspect.signature(function).parameters)
    if "options" in parameters:  # Those of a rewrite are defined in one place.
        parameters |= inspect.signature(EditOptions).parameters
    for place, (name, parameter) in enumerate(parameters.items()):
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        if parameter.kind is not parameter.POSITIONAL_ONLY:
            accepts.append(f"{name} by keyword")
        if parameter.kind is not parameter.KEYWORD_ONLY:
            accepts.append(f"{name} at {place}")
        if parameter.default is parameter.empty:
            requires.append(name)
        elif name == "min_probability":  # None is the model's own, which for these is still 0.5.
            accepts.append(f"{name} left out as {make_resolver('fast').min_probability!r}")
        else:
            accepts.append(f"{name} left out as {parameter.default!r}")
    return _entry(accepts, requires)


def _python():
    pipeline = antecede.load("lrc")
    result = pipeline.resolve("Ana left. She waved.")
    samples = [pipeline, result, result.links[0], result.links[0].pronoun, result.edits()[0]]
    samples += [result.entities[0], pipeline.noun_phrases("Ana left.")[0]]
    samples += [pipeline.choose("Ana met Tom, and he waved.", "he", ["Ana", "Tom"])]
    for name in antecede.__all__:
        thing = getattr(antecede, name)
        if inspect.isfunction(thing) or name in ("Span", "Edit"):
            yield name, _signature(thing)
        elif inspect.isclass(thing) and issubclass(thing, Exception):
            yield name, _entry(f"except {base.__name__}" for base in thing.__mro__[:-2])
        else:
            yield name, _entry()
    for name, members in MEMBERS.items():
        sample = next(s for s in samples if isinstance(s, getattr(antecede, name)))
        for member in (member for member in members.split() if hasattr(sample, member)):
            value = getattr(sample, member)
            yield f"{name}.{member}", _signature(value) if callable(value) else _entry(["reading"])


def _choices(hint):
    if get_origin(hint) is Literal:
        return get_args(hint)
    return [choice for inner in get_args(hint) for choice in _choices(inner)]


def _commands():
    top = get_command(app)
    for name, command in {"": top, **top.commands}.items():
        accepts, requires, place = [], [], 0
        hints = get_type_hints(inspect.unwrap(command.callback))
        for parameter in command.params:
            if parameter.param_type_name == "argument":
                names, place = [f"argument {place}"], place + 1
            else:
                names = [*parameter.opts, *parameter.secondary_opts]
            choices = _choices(hints[parameter.name])
            accepts += [*names, *(f"{names[0]} {choice}" for choice in choices)]
            if parameter.multiple or parameter.nargs == -1:
                accepts.append(f"{names[0]} repeated")
            if parameter.required:
                requires.append(names[0])
        yield f"antecede {name}".strip(), _entry(accepts, requires)


def _routes():
    service = create_app(Settings(resolver="lrc"))
    description = service.openapi()
    for route in service.routes:
        if route.path.startswith("/page/"):  # The page's own, and not public.
            continue
        for method in route.methods:
            operation = description["paths"].get(route.path, {}).get(method.lower(), {})
            fields = {f"?{p['name']}": p["required"] for p in operation.get("parameters", ())}
            if body := operation.get("requestBody"):
                name = body["content"]["application/json"]["schema"]["$ref"].rsplit("/")[-1]
                schema = description["components"]["schemas"][name]
                fields |= {key: key in schema.get("required", ()) for key in schema["properties"]}
            yield f"{method} {route.path}", _entry(fields, filter(fields.get, fields))


def surface():
    return dict(sorted([*_python(), *_commands(), *_routes()]))
