"""`python -m tests.fuzz.run TARGET SECONDS` fuzzes one target, and `... TARGET FILE` replays what made it fail."""

import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["shorewalk_protocol", "shorewalk_server", "websockets"]):
    from tests.fuzz import parsers, server_input


def main(name, seconds_or_file):
    samples = parsers.SAMPLES | server_input.SAMPLES
    target = next(each for each in samples if each.__name__ == name)
    if not seconds_or_file.isdigit():
        target(Path(seconds_or_file).read_bytes())
        return
    corpus = Path("build/fuzz") / name
    corpus.mkdir(parents=True, exist_ok=True)
    for number, sample in enumerate(samples[target]):
        (corpus / f"sample-{number}").write_bytes(sample)
    flags = [f"-max_total_time={seconds_or_file}", "-timeout=20", "-rss_limit_mb=1024", f"-artifact_prefix={corpus}-"]
    atheris.Setup([sys.argv[0], str(corpus), "-verbosity=0", "-print_final_stats=1", *flags], target)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
