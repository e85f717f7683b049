"""Real processes, stopped at seeded moments or by a full disk."""

import random
import resource
import shutil
import signal
import subprocess
import time

import h5py
import pytest
from truth_files import (
    ENDLESS,
    LOOSE,
    bits,
    names_in,
    start,
    wait_for,
    write_degrees,
    write_directed,
)

SAMPLE = ["sample", "d.txt", "-o", "t.h5", "--resume"]
EVERY_STEP = ["--checkpoint-every", 0]
ACCURACY = ["--mean-error", 0.01, "--max-error", 0.1]
DEGREES = [0, 40, 30, 20] + [1, 2, 3, 4, 6] * 6
RUNS = {
    "swap": ACCURACY,
    "lanes": ACCURACY,
    "sparse": ACCURACY,
    "rewire": ["--mean-error", 0.0005, "--model", "simple"],
    "curveball": ["--mean-error", 0.0005, "--model", "simple"],
    "deal": ["--mean-error", 0.002, "--model", "stubs"],
    "table": ["--mean-error", 0.005, "--max-error", 0.1],
    "layers": [*ACCURACY, "--loops", "keep"],
}


@pytest.fixture(autouse=True)
def _degrees(tmp_path):
    write_degrees(tmp_path, DEGREES)


def uninterrupted(mgmoments, *options):
    mgmoments("sample", "d.txt", "-o", "whole.h5", *options)
    content = bits(mgmoments.folder / "whole.h5")
    (mgmoments.folder / "whole.h5").unlink()
    return content


def stop_at_random(mgmoments, options, stop, chance):
    """Stops a run within a few checkpoints of its start, often in the middle of writing one."""
    process = start(mgmoments, *SAMPLE, *options, *EVERY_STEP, "--threads", chance.choice([1, 2]))
    for _ in range(chance.randrange(1, 5)):
        # Counting writes, unlike sleeping, covers the same ground on a machine of any speed.
        for writing in (False, True):
            while process.poll() is None and (mgmoments.folder / ".t.h5.part").exists() != writing:
                time.sleep(0.0002)
    time.sleep(chance.choice([0, chance.uniform(0, 0.01)]))
    process.send_signal(stop)
    process.communicate()
    return process.returncode


def test_every_sampler_is_stopped(mgmoments):
    refusal = mgmoments(*SAMPLE, "--sampler", "?", status=2).stderr
    assert refusal.split("choose from ")[1].strip().split(", ") == list(RUNS)


@pytest.mark.parametrize("sampler", RUNS)
def test_a_sampler_resumes_to_the_same_bits_after_any_stop(mgmoments, tmp_path, sampler):
    chance = random.Random(1)
    options = ["--sampler", sampler, *RUNS[sampler]]
    if "simple" in options:
        write_degrees(tmp_path, [0, 20, 14, 10] + [1, 2, 3, 4, 6] * 6)
    if sampler == "table":
        write_directed(tmp_path, DEGREES)
    statuses = []
    for stop in [signal.SIGKILL, signal.SIGINT, signal.SIGKILL, signal.SIGTERM] * 2:
        status = stop_at_random(mgmoments, options, stop, chance)
        statuses.append(status)
        if status == 0:
            break
        assert status == (-stop if stop == signal.SIGKILL else 3)
        if stop != signal.SIGKILL:
            assert names_in(tmp_path) == {"d.txt", "t.h5"}
            assert not mgmoments.json("info", "t.h5")["converged"]
        elif (tmp_path / "t.h5").exists():
            assert mgmoments.json("info", "t.h5")["has_state"]
    assert {-signal.SIGKILL, 3} <= set(statuses), "the run ended before it could be stopped"
    mgmoments(*SAMPLE, *options)
    assert bits(tmp_path / "t.h5") == uninterrupted(mgmoments, *options)
    assert names_in(tmp_path) == {"d.txt", "t.h5"}


def test_a_second_writer_is_refused(mgmoments, tmp_path):
    first = start(mgmoments, *SAMPLE, *ENDLESS, *EVERY_STEP, "--threads", 1)
    try:
        wait_for(tmp_path / "t.h5", first)
        for second in (SAMPLE, ["estimate", "d.txt", "-o", "t.h5"]):
            assert "another process" in mgmoments(*second, "--force", status=2).stderr
        assert mgmoments.json("info", "t.h5")["has_state"]
    finally:
        first.terminate()
    assert first.wait() == 3


def test_a_failed_checkpoint_keeps_the_last_good_one(mgmoments, tmp_path):
    mgmoments(*SAMPLE, *LOOSE)
    before = (tmp_path / "t.h5").read_bytes()
    chance = random.Random(2)
    for room in [0, *(chance.randrange(len(before)) for _ in range(3)), len(before) - 1]:

        def limit(room=room):
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

        done = mgmoments(*SAMPLE, *ENDLESS, *EVERY_STEP, status=1, preexec_fn=limit)
        assert "cannot write t.h5: File too large" in done.stderr
        assert (tmp_path / "t.h5").read_bytes() == before
        assert names_in(tmp_path) == {"d.txt", "t.h5"}
    mgmoments(*SAMPLE, *ACCURACY)
    assert bits(tmp_path / "t.h5") == uninterrupted(mgmoments, *ACCURACY)


def test_a_disk_that_is_really_full(mgmoments, tmp_path):
    mgmoments(*SAMPLE, *LOOSE)
    (tmp_path / "disk").mkdir()
    # Room for the file and all but the last pages of a second one, seen by this shell alone.
    size = 2 * (tmp_path / "t.h5").stat().st_size - 8192
    mount = ["unshare", "-rm", "sh", "-c"]
    script = f"mount -t tmpfs -o size={size} none disk"
    if not shutil.which("unshare") or subprocess.call([*mount, script], cwd=tmp_path):
        pytest.skip("a small disk cannot be mounted here")
    script += ' && cp d.txt t.h5 disk && cd disk && "$@"; echo $? $(ls -A); cmp t.h5 ../t.h5'
    process = start(mgmoments, *SAMPLE, *ENDLESS, *EVERY_STEP, launcher=[*mount, script, "sh"])
    printed, errors = process.communicate()
    assert "cannot write t.h5: No space left on device" in errors
    assert (printed, process.returncode) == ("1 d.txt t.h5\n", 0)


def test_a_command_with_nothing_to_save_dies_by_the_signal(mgmoments, tmp_path):
    for seed in (1, 2):
        mgmoments("sample", "d.txt", "-o", f"{seed}.h5", "--seed", seed, *LOOSE)
    mgmoments("merge", "1.h5", "2.h5", "-o", "t.h5")
    with h5py.File(tmp_path / "t.h5", "r+") as file:
        file.attrs["draws"] = [10**12, 10**12]
    process = start(mgmoments, "verify", "t.h5", "--threads", 1)
    assert "recomputing" in process.stderr.readline()
    time.sleep(0.1)
    process.send_signal(signal.SIGINT)
    assert process.wait() == -signal.SIGINT
    assert not process.stdout.read()
