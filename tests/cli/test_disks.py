"""Disks that are full, read-only, or lack locks as some on clusters do."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from truth_files import ENDLESS, LOOSE, names_in, start, wait_for

SAMPLE = ["sample", "n.csv", "-o", "t.h5", "--resume"]
CRAY_UNSUPPORTED = 524


@pytest.fixture(autouse=True)
def _network(tmp_path, root):
    shutil.copy(root / "tests/data/released/office.csv", tmp_path / "n.csv")


@pytest.fixture(scope="module")
def failing(tmp_path_factory):
    """Gives an environment in which calls fail, such as failing(flock=errno.ENOSYS)."""
    if sys.platform != "linux" or not shutil.which("cc"):
        pytest.skip("a library cannot be built and preloaded here")
    library = tmp_path_factory.mktemp("shim") / "failing_calls.so"
    source = Path(__file__).with_name("failing_calls.c")
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", library], check=True)
    sanitizer = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    base = os.environ | {"LD_PRELOAD": str(library), "ASAN_OPTIONS": sanitizer}
    return lambda **calls: base | {f"{call.upper()}_ERRNO": str(n) for call, n in calls.items()}


@pytest.mark.parametrize("cause", [errno.ENOSYS, errno.ENOLCK, CRAY_UNSUPPORTED])
def test_a_disk_without_locks_or_syncs_is_written(mgmoments, tmp_path, failing, cause):
    environment = failing(flock=cause, fsync=errno.EINVAL)
    mgmoments(*SAMPLE, *LOOSE, env=environment)
    mgmoments("export", "t.h5", "-o", "omega.csv", env=environment)
    mgmoments("draw", "n.csv", "-o", "draws", env=environment)
    assert names_in(tmp_path) == {"n.csv", "t.h5", "omega.csv", "draws"}
    assert names_in(tmp_path / "draws") == {"draw-0.csv"}


def test_without_locks_a_live_writer_is_respected_and_a_dead_one_is_not(
    mgmoments, tmp_path, failing
):
    environment = failing(flock=errno.ENOSYS)
    endless = [*SAMPLE, *ENDLESS, "--checkpoint-every", 0, "--threads", 1]
    first = start(mgmoments, *endless, env=environment)
    try:
        wait_for(tmp_path / "t.h5", first)
        assert "another process" in mgmoments(*SAMPLE, status=2, env=environment).stderr
    finally:
        first.kill()
        first.communicate()
    mgmoments(*SAMPLE, *LOOSE, env=environment)
    assert names_in(tmp_path) == {"n.csv", "t.h5"}


@pytest.mark.parametrize("call", ["flock", "fsync"])
def test_a_real_failure_of_either_call_is_fatal(mgmoments, tmp_path, failing, call):
    done = mgmoments(*SAMPLE, *LOOSE, status=1, env=failing(**{call: errno.EIO}))
    assert "cannot write t.h5: Input/output error" in done.stderr
    assert names_in(tmp_path) == {"n.csv"}


@pytest.fixture
def on_disk(mgmoments, tmp_path):
    """Runs a script, with the program as $0, where disk/ is a small disk that it alone sees."""
    (tmp_path / "disk").mkdir()

    def run(options, script):
        command = ["unshare", "-rm", "sh", "-c", f"mount -t tmpfs -o {options} none disk\n{script}"]
        return subprocess.run(
            [*command, mgmoments.path], cwd=tmp_path, capture_output=True, text=True, check=False
        )

    if not shutil.which("unshare") or run("size=4k", "").returncode != 0:
        pytest.skip("a small disk cannot be mounted here")
    return run


@pytest.mark.parametrize(
    ("options", "cause"),
    [("ro", "Read-only"), ("size=4k", "No space"), ("nr_inodes=2", "No space")],
)
def test_every_command_fails_alike_on_a_disk_it_cannot_write(mgmoments, on_disk, options, cause):
    for seed in (1, 2):
        mgmoments("sample", "n.csv", "-o", f"{seed}.h5", "--seed", seed, *LOOSE)
    (mgmoments.folder / "suite.toml").write_text("[[case]]\ndegrees = [2, 2, 2]\n")
    for command in [
        "sample n.csv --draws 10 -o disk/x.h5",
        "estimate n.csv -o disk/x.h5",
        "estimate n.csv -o disk/x.csv",
        "merge 1.h5 2.h5 -o disk/x.h5",
        "export 1.h5 -o disk/x.npy",
        "export 1.h5 --publish -o disk/x.h5",
        "edges n.csv -o disk/x.csv",
        "communities n.csv -o disk/x.csv",
        "test n.csv -n 9 -o disk/x.csv",
        "draw n.csv -o disk/x.csv",
        "draw n.csv -o disk/x",
        "run suite.toml -o disk/x",
    ]:
        fill = "head -c 4096 /dev/zero 2> /dev/null > disk/full"
        done = on_disk(
            options, f'({fill}) 2> /dev/null; "$0" {command}; echo $?; find disk -type f'
        )
        assert [line for line in done.stdout.split() if line != "disk/full"] == ["1"], command
        assert cause in done.stderr, command


def test_a_disk_that_fills_keeps_the_earlier_draws_and_none_of_the_new(on_disk):
    draw = '"$0" draw n.csv --force -o'
    steps = [
        f"{draw} disk/new -n 30; echo $?",
        f"{draw} disk/old -n 2 > /dev/null; cat disk/old/* > before",
        f"{draw} disk/old -n 30 --seed 2; echo $?",
        "cat disk/old/* | cmp - before; find disk | sort",
    ]
    listing = ["disk", "disk/old", "disk/old/draw-0.csv", "disk/old/draw-1.csv"]
    assert on_disk("size=40k", "\n".join(steps)).stdout.split() == ["1", "1", *listing]


def test_what_a_killed_draw_leaves_is_marked_and_then_cleared(mgmoments, tmp_path):
    process = start(mgmoments, "draw", "n.csv", "-n", 100_000, "-o", "d", "--threads", 1)
    wait_for(tmp_path / "d/unfinished-draws/draw-00003.csv", process)
    process.kill()
    process.communicate()
    assert not list((tmp_path / "d").glob("*.csv"))
    mgmoments("draw", "n.csv", "-o", "d")
    assert names_in(tmp_path / "d") == {"draw-0.csv"}
