"""Fail if modules import one another in a circle, even if only for type checking or inside a function.

import-linter's `acyclic_siblings` compares whole folders, and misses a circle through a folder's `__init__.py`.
"""

import sys
from graphlib import CycleError, TopologicalSorter

import grimp

graph = grimp.build_graph("shorewalk_protocol", "shorewalk_server", "shorewalk_client", cache_dir=None)
try:
    TopologicalSorter({module: graph.find_modules_that_directly_import(module) for module in graph.modules}).prepare()
except CycleError as error:
    sys.exit("Each of these modules imports the next:\n  " + "\n  ".join(error.args[1]))
