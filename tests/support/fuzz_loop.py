"""Runs a fuzzer's inputs for a span of CPU time, and reports each place that fails once."""

import argparse
import os
import random
import signal
import traceback
from pathlib import Path


def fuzz_arguments(description, seconds):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--seconds", type=float, default=seconds, help="of CPU time, with that of child processes")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="write each fault there, with its whole input")
    return parser


def _too_slow(*_):
    raise TimeoutError


def fuzz(arguments, make_input, try_input, most_seconds):
    """Whether there was a fault: an exception, or an input that took longer than `most_seconds`."""
    generator, faults, count = random.Random(arguments.seed), set(), 0
    signal.signal(signal.SIGVTALRM, _too_slow)
    while sum(os.times()[:4]) < arguments.seconds:
        count += 1
        text = make_input(generator)
        signal.setitimer(signal.ITIMER_VIRTUAL, most_seconds)
        try:
            try_input(generator, text)
        except Exception as fault:
            place = traceback.extract_tb((fault.__cause__ or fault).__traceback__)[-1]
            if (place.filename, place.lineno) not in faults:
                faults.add((place.filename, place.lineno))
                print(f"{place.filename}:{place.lineno}: {fault!r:.500}\n  {text!r:.500}", flush=True)
                if arguments.keep:
                    report = "".join(traceback.format_exception(fault))
                    (arguments.keep / f"fault{len(faults)}.txt").write_text(f"{text!r}\n{report}")
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    print(f"{count} inputs, {len(faults)} faults")
    return bool(faults)
