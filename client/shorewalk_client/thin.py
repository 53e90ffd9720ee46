"""What `shorewalk` and `shorewalk-server` do where only the library is installed."""

import sys


def main() -> None:
    sys.exit(
        "Only Shorewalk's library is installed here. For the commands, install the whole, which holds the library too: "
        'run "pip install ." at the top of the checkout, or use the git URL without "#subdirectory=client".'
    )
