"""`help()` is the library's reference, so every public function and method explains itself with an example."""

import ast
import builtins
import doctest
import importlib
import inspect
from pathlib import Path

import pytest

from shorewalk_client import sync

from .test_public_types import MODULES, is_ours

MORE_MODULES = "shorewalk_client.envs.four_shore_v0", "shorewalk_protocol.club", "shorewalk_protocol.walk_the_dog.words"
PUBLIC = [
    (name, getattr(module, name))
    for module in map(importlib.import_module, MODULES + MORE_MODULES)
    for name in module.__all__
]
ASYNC_NAMES = dict(reversed(PUBLIC))
SYNC_NAMES = ASYNC_NAMES | {name: getattr(sync, name) for name in sync.__all__}
# The variables that an example may take for granted, with their classes. Such an example needs a server.
GIVEN = {"client": "Client", "room": "Room", "club": "Room", "table": "Room"}
ATTRIBUTES = {name for kind in (*SYNC_NAMES.values(), str, Path) for name in dir(kind)} | {"to_builtins", "tolist"}


def public_members():
    for name, value in PUBLIC:
        # An environment's methods are PettingZoo's, which documents them.
        if inspect.isfunction(value) or name == "raw_env":
            yield f"{value.__module__}.{name}", value
        elif is_ours(value):
            for kind in filter(is_ours, value.__mro__):
                for each, member in vars(kind).items():
                    is_public = not each.startswith("_") or each in ("__iter__", "__aiter__")
                    if is_public and (inspect.isfunction(member) or isinstance(member, classmethod | property)):
                        yield f"{kind.__module__}.{kind.__name__}.{each}", getattr(kind, each)


def check_attribute(node, names):
    given = GIVEN.get(getattr(node.value, "id", None))
    # The sync classes also list the attributes that the async ones set in `__init__`.
    assert node.attr in ({*dir(names[given]), *dir(SYNC_NAMES[given])} if given else ATTRIBUTES)


def check_call(node, names):
    if isinstance(node.func, ast.Attribute) and (given := GIVEN.get(getattr(node.func.value, "id", None))):
        keywords = {each.arg: None for each in node.keywords if each.arg}
        inspect.signature(getattr(names[given], node.func.attr)).bind(given, *node.args, **keywords)


@pytest.mark.parametrize(
    ("name", "member"), [pytest.param(*each, id=each[0]) for each in dict(public_members()).items()]
)
def test_a_public_member_has_a_docstring_whose_example_works(name, member):
    assert member.__doc__
    if isinstance(member, property):
        return
    is_sync = name.startswith(sync.__name__)
    names = SYNC_NAMES if is_sync else ASYNC_NAMES
    test = doctest.DocTestParser().get_doctest(member.__doc__, names, name, None, 0)
    assert test.examples
    source = "".join(example.source for example in test.examples)
    compile(source, name, "exec", 0 if is_sync else ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)

    nodes = list(ast.walk(ast.parse(source)))
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    if not used & GIVEN.keys():
        assert doctest.DocTestRunner(verbose=False).run(test).failed == 0
        return
    defined = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    defined |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    defined |= {node.name for node in nodes if isinstance(node, ast.alias)}
    assert used <= {*defined, *names, *dir(builtins), *GIVEN, "link"}
    for node in nodes:
        if isinstance(node, ast.Attribute):
            check_attribute(node, names)
        elif isinstance(node, ast.Call):
            check_call(node, names)
