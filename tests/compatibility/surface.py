"""The public Python names and the commands, as one fact a line. A later release may add facts, and drop none."""

import dis
import importlib
import inspect
from enum import Enum

import click

from shorewalk_client import Client, Room
from shorewalk_client.commands import main as client_command
from shorewalk_protocol.wire import GameRecord, RoomView, Tagged
from shorewalk_server.operating.commands import main as server_command

MODULES = (
    "shorewalk_client",
    "shorewalk_client.bots",
    "shorewalk_protocol",
    "shorewalk_protocol.four_shore",
    "shorewalk_protocol.walk_the_dog",
    "shorewalk_server.engine",
)
# Users are handed these, and never make one.
_NOT_MADE_BY_USERS = Client, Room, RoomView, GameRecord, Tagged
_NEEDS = " needs "


def facts():
    found = [*_of_command("shorewalk", client_command), *_of_command("shorewalk-server", server_command)]
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            found += _of_value(f"{module.__name__}.{name}", getattr(module, name))
    return sorted(set(found))


def breaks(old, new):
    """What was true and no longer is. That something is needed is the one fact that may go, and may not come."""
    old, new = set(old), set(new)
    gone = [f"no longer: {fact}" for fact in old - new if _NEEDS not in fact]
    demands = [f"now: {fact}" for fact in new - old if _NEEDS in fact and f"{fact.split(_NEEDS)[0]} exists" in old]
    return sorted(gone + demands)


def _is_ours(value):
    return getattr(value, "__module__", "").startswith("shorewalk")


def _of_value(name, value):
    yield f"{name} exists"
    if inspect.isclass(value) and _is_ours(value):
        yield from _of_class(name, value)
    elif isinstance(value, Enum):
        yield f"{name} is {value.value!r}"
    elif inspect.isroutine(value):
        yield f"{name} is {'awaited' if inspect.iscoroutinefunction(value) else 'called'}"
        yield from _of_signature(name, value)


def _of_class(name, kind):
    if issubclass(kind, Exception):
        yield from (f"{name} is a kind of {base.__name__}" for base in kind.__mro__[1:-2])
    if not issubclass(kind, (*_NOT_MADE_BY_USERS, Enum)):
        yield from _of_signature(name, kind)
    for ancestor in filter(_is_ours, kind.__mro__):
        members = {*vars(ancestor), *inspect.get_annotations(ancestor)}
        if inspect.isfunction(making := vars(ancestor).get("__init__")):
            members |= {step.argval for step in dis.get_instructions(making) if step.opname == "STORE_ATTR"}
        for member in members:
            if not member.startswith("_") or member in ("__aiter__", "__iter__"):
                yield from _of_value(f"{name}.{member}", _method_or_member(kind, member))


def _method_or_member(kind, name):
    value = getattr(kind, name, None)
    return value if inspect.isfunction(value) or inspect.ismethod(value) or isinstance(value, Enum) else None


def _of_signature(name, function):
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for place, parameter in enumerate(parameters, 1):
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            yield f"{name} takes any more, {parameter.kind.description}"
            continue
        if parameter.kind is not parameter.KEYWORD_ONLY:
            yield f"{name} takes {parameter.name} in place {place}"
        if parameter.kind is not parameter.POSITIONAL_ONLY:
            yield f"{name} takes {parameter.name} by name"
        if parameter.default is parameter.empty:
            yield f"{name}{_NEEDS}{parameter.name}"
        elif isinstance(parameter.default, str | int | float | tuple | None):
            yield f"{name} has {parameter.name}={parameter.default!r} by default"


def _of_command(name, command):
    yield f"{name} exists"
    arguments = [parameter for parameter in command.params if isinstance(parameter, click.Argument)]
    for parameter in command.params:
        spellings = [*parameter.opts, *parameter.secondary_opts]
        if parameter in arguments:
            spellings = [f"argument {arguments.index(parameter) + 1}"]
        for spelling in spellings:
            yield f"{name} takes {spelling}{'' if getattr(parameter, 'is_flag', False) else ' with a value'}"
        called = spellings[0]
        yield from (f"{name} takes {called} {choice}" for choice in getattr(parameter.type, "choices", ()))
        if parameter.multiple or parameter.nargs == -1:
            yield f"{name} takes {called} more than once"
        if parameter.envvar:
            yield f"{name} takes {called} from {parameter.envvar}"
        if parameter.required:
            yield f"{name}{_NEEDS}{called}"
    for word, subcommand in getattr(command, "commands", {}).items():
        yield from _of_command(f"{name} {word}", subcommand)
