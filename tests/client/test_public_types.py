"""Whatever a public function returns, or a public class holds, can be imported from a public module."""

import importlib
import inspect
from typing import get_args, get_origin, get_type_hints

MODULES = (
    "shorewalk_client",
    "shorewalk_client.bots",
    "shorewalk_client.sync",
    "shorewalk_protocol",
    "shorewalk_protocol.four_shore",
    "shorewalk_protocol.walk_the_dog",
    "shorewalk_server.engine",
)


def is_ours(value):
    return inspect.isclass(value) and value.__module__.startswith("shorewalk")


def classes_in(annotation):
    if is_ours(kind := get_origin(annotation) or annotation):
        yield kind
    for argument in get_args(annotation):
        yield from classes_in(argument)


def annotations_of(value):
    if inspect.isfunction(value) or inspect.ismethod(value):
        yield get_type_hints(value).get("return")
    elif is_ours(value):
        yield from (kind for name, kind in get_type_hints(value).items() if not name.startswith("_"))
        for name, member in inspect.getmembers(value):
            member = getattr(member, "fget", None) or getattr(member, "func", member)
            if (not name.startswith("_") or name == "__aiter__") and inspect.isroutine(member):
                yield from annotations_of(member)
    else:
        yield value


def test_the_public_names_include_the_types_that_they_lead_to():
    public = [getattr(module, name) for module in map(importlib.import_module, MODULES) for name in module.__all__]
    reached = {kind for value in public for annotation in annotations_of(value) for kind in classes_in(annotation)}
    assert {"Member", "RoomSummary", "Replayed"} <= {kind.__name__ for kind in reached}
    assert [kind for kind in reached if kind not in public] == []
