"""The line below a saved game that says what the losing bot did wrong. The record itself says only that it lost."""

import re


def with_fault(record: str, message: str) -> str:
    """Add the first line of a fault's message below a record. The other lines could be misread as a record's."""
    return record + "".join(f"Fault: {headline}\n" for headline in message.splitlines()[:1])


def faults_in(text: str) -> dict[int, str]:
    """What `with_fault` added, by the place of its record in a text, from 1."""
    faults, place = {}, 0
    for name, rest in re.findall(r"(?im)^(?:>|[^\S\n])*(result|fault) ?[:：](.*)", "\n".join(text.splitlines())):
        if name.lower() == "result":
            place += 1
        else:
            faults[place] = rest.strip()
    return faults
