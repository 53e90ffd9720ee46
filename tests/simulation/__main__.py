"""`python -m tests.simulation --seeds 25000`, or `--replay SEED` to see all that happens in one."""

import gc
import sys
import time
import traceback
from collections import Counter
from multiprocessing import get_context

import click

from .trial import simulate


def calm_the_collector():
    gc.freeze()
    gc.set_threshold(20_000)


def attempt(seed):
    """What a seed saw and its simulated seconds, or else why it failed; and the CPU that it took."""
    began = time.process_time()
    try:
        outcome = simulate(seed)
    except Exception as error:
        why = traceback.format_exception_only(error)[0].rstrip()[:1000]
        return None, f"FAILED python -m tests.simulation --replay {seed}\n{why}", time.process_time() - began
    return (outcome.seen, outcome.seconds), None, time.process_time() - began


@click.command(help=__doc__)
@click.option("--seeds", type=click.IntRange(1), default=1000, show_default=True, help="How many to run.")
@click.option("--first", default=0, show_default=True, help="The first of them.")
@click.option("--replay", type=int, multiple=True, metavar="SEED", help="Run this seed, and print each event.")
def main(seeds, first, replay):
    if replay:
        for seed in replay:
            lines = []
            try:
                simulate(seed, lines.append)
            finally:
                click.echo("\n".join(lines))
        return
    seen, seconds, cpu, failed = Counter(), 0, 0, 0
    with get_context("fork").Pool(initializer=calm_the_collector) as cores:
        trials = cores.imap(attempt, range(first, first + seeds), chunksize=50)
        for done, (outcome, failure, its_cpu) in enumerate(trials, 1):
            cpu += its_cpu
            if failure:
                failed += 1
                click.echo(failure)
            else:
                seen += outcome[0]
                seconds += outcome[1]
            if done % 5000 == 0 or done == seeds:
                click.echo(f"{done:,} seeds, {failed} failed, {cpu / done * 1000:.1f} ms of CPU each")
    click.echo(f"{seconds / 3600:12,.1f} simulated hours")
    for what, count in sorted(seen.items()):
        click.echo(f"{count:12,} {what}")
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
