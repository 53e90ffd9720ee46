"""How long it takes to deal a Walk the Dog challenge of each level. Run it as `python -m bench.deal`."""

import time
from random import Random
from statistics import mean, median

import click

from shorewalk_protocol.walk_the_dog import LEVELS
from shorewalk_protocol.walk_the_dog.placements import candidates_for
from shorewalk_server.games.walk_the_dog.engine import deal


@click.command()
@click.option("--deals", default=200, show_default=True, type=click.IntRange(min=1), help="Deals of each level.")
def main(deals: int) -> None:
    """Time dealing Walk the Dog challenges. Each level starts cold, as a new worker would."""
    click.echo(f"Dealing a Walk the Dog challenge, {deals} of each level")
    click.echo(f"{'level':8} {'median':>9} {'worst':>9} {'worst CPU':>10} {'clues':>6}")
    for level in LEVELS:
        candidates_for.cache_clear()
        chance, waits, cpu, clues = Random(level), [], [], []
        for _ in range(deals):
            started, cpu_started = time.perf_counter(), time.process_time()
            challenge = deal(level, chance)
            waits.append((time.perf_counter() - started) * 1000)
            cpu.append((time.process_time() - cpu_started) * 1000)
            clues.append(len(challenge.clues))
        click.echo(f"{level:8} {median(waits):6.1f} ms {max(waits):6.1f} ms {max(cpu):7.1f} ms {mean(clues):6.1f}")


if __name__ == "__main__":
    main()
