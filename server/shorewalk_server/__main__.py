"""`python -m shorewalk_server`, which is `shorewalk-server` without the need for a path."""

from .operating.commands import main

main(prog_name="shorewalk-server")
