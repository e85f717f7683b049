"""How much faster default ground truths would be on many cores, from the CPU time of their tasks.

Usage: python3 scripts/check_scaling.py [--cores N] [--draws N] [SEQUENCE ...]

Each runs on one thread under MGMOMENTS_SPAN_CORES, which deals the tasks of every parallel loop out
to that many cores and counts all else as serial. The model knows nothing of caches or memory
bandwidth, so its figures are upper bounds.
"""

import argparse
import os
import re
import tempfile
from pathlib import Path

from measuring import run_program, sequence_path

LONG_RUNS = ["tags-math-sx", "congress-bills", "threads-ask-ubuntu", "threads-math-sx"]
REPORT = re.compile(r"span: (\S+) s of work, (\S+) s of it serial, (\S+) s on those cores")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sequences", nargs="*", default=LONG_RUNS)
    parser.add_argument("--cores", type=int, default=64)
    parser.add_argument("--draws", type=int, help="in place of the default accuracy")
    options = parser.parse_args()
    os.environ["MGMOMENTS_SPAN_CORES"] = str(options.cores)
    length = ["--draws", options.draws] if options.draws else []
    print(f"| sequence | sampler | CPU s | serial | on {options.cores} cores | times | in loops |")
    print("|---|---" + "|--:" * 5 + "|")
    for name in options.sequences:
        with tempfile.TemporaryDirectory() as folder:
            output = ["-o", Path(folder, "t.h5"), "--threads", 1]
            usage = run_program("sample", sequence_path(name), *output, *length)
        work, serial, span = map(float, REPORT.findall(usage.notes)[0])
        print(
            f"| {Path(name).stem} | `{usage.output['method']}` | {work:.3g} | {serial:.2g} "
            f"| {span:.2g} | {work / span:.0f} | {(work - serial) / (span - serial):.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
