"""Real ranks, under Open MPI."""

import os
import re
import shutil
import signal
import socket
import subprocess

import h5py
import pytest
from truth_files import ENDLESS, bits, names_in, start, wait_for, write_degrees

SAMPLE = ["sample", "d.txt", "--chains", 128, "--resume"]
DRAWS = ["--draws", 3000]


def launcher(ranks):
    as_root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
    # Shared memory alone: the tests need no network, and start sooner without looking for one.
    local = ["--mca", "pml", "ob1,monitoring", "--mca", "btl", "self,vader"]
    return ["mpirun", "-n", ranks, "--oversubscribe", "--bind-to", "none", *local, *as_root]


@pytest.fixture
def mpirun(mgmoments, tmp_path):
    if "MPI" not in mgmoments("--version").stdout or not shutil.which("mpirun"):
        pytest.skip("this build has no MPI")
    write_degrees(tmp_path)

    def run(ranks, *arguments, status=0, script=None):
        """A script has the program as $0, and the arguments as $@."""
        shell = ["sh", "-ec", script] if script else []
        process = start(mgmoments, *arguments, launcher=[*launcher(ranks), *shell])
        try:
            printed, errors = process.communicate(timeout=120)
        except subprocess.TimeoutExpired:
            process.terminate()
            raise
        assert process.returncode == status, errors
        return printed + errors

    return run


def test_any_number_of_ranks_gives_the_same_bits_and_resumes_another(mgmoments, mpirun, tmp_path):
    mgmoments(*SAMPLE, *DRAWS, "-o", "alone.h5")
    assert mpirun(3, *SAMPLE, *DRAWS, "-o", "three.h5").count("converged") == 1
    mpirun(2, *SAMPLE, "--draws", 500, "-o", "mixed.h5", "--checkpoint-every", 0)
    assert "resuming" in mpirun(5, *SAMPLE, *DRAWS, "-o", "mixed.h5", "--threads", 2)
    assert bits(tmp_path / "three.h5") == bits(tmp_path / "alone.h5")
    assert bits(tmp_path / "mixed.h5") == bits(tmp_path / "alone.h5")
    assert "bit for bit" in mpirun(2, "verify", "alone.h5")


def test_a_stopped_job_leaves_a_checkpoint_that_verifies_and_resumes(mgmoments, mpirun, tmp_path):
    endless = [*SAMPLE, *ENDLESS, "-o", "t.h5"]
    job = start(mgmoments, *endless, "--checkpoint-every", 0, launcher=launcher(2))
    wait_for(tmp_path / "t.h5", job)
    job.send_signal(signal.SIGTERM)
    job.communicate()
    assert "resuming" in mpirun(3, *endless, "--time-limit", 0.05, status=3)
    assert names_in(tmp_path) == {"d.txt", "t.h5"}
    mgmoments("verify", "t.h5")


def test_a_failure_on_rank_0_ends_every_rank(mgmoments, mpirun, tmp_path):
    assert mpirun(2, *SAMPLE, "-o", "t.h5", "--sampler", "?", status=2).count("choose from") == 1
    mgmoments(*SAMPLE, "--draws", 500, "-o", "t.h5")
    with h5py.File(tmp_path / "t.h5", "r+") as file:
        del file["state/block1"]
    assert "damaged" in mpirun(2, *SAMPLE, *DRAWS, "-o", "t.h5", status=2)


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_launched_script_may_hold_many_commands(mpirun, ranks):
    script = '"$0" info d.txt; "$0" "$@"; "$0" info t.h5; "$0" verify t.h5; "$0" verify t.h5'
    printed = mpirun(ranks, *SAMPLE, "--draws", 50, "-o", "t.h5", script=script)
    assert printed.count("bit for bit") == 2 * ranks
    assert printed.count("works alone") == 2 * (ranks - 1)


@pytest.mark.parametrize(
    "script",
    [
        '"$0" "$@" --seed $PMIX_RANK -o $PMIX_RANK/t.h5',
        'cd $PMIX_RANK; "$0" "$@" -o t.h5',
        'if [ $PMIX_RANK = 0 ]; then for r in 0 1; do MGMOMENTS_NO_MPI=1 "$0" "$@" -o $r/t.h5; '
        "done; fi",
    ],
)
def test_ranks_with_different_jobs_each_do_their_own(mgmoments, mpirun, tmp_path, script):
    for rank in "01":
        (tmp_path / rank).mkdir()
        write_degrees(tmp_path / rank)
    mpirun(2, *SAMPLE, "--draws", 50, script=script)
    seeds = [mgmoments.json("info", f"{rank}/t.h5")["runs"][0]["seed"] for rank in "01"]
    assert seeds == ([0, 1] if "--seed" in script else [1, 1])


def test_a_pmi_launcher_that_has_hung_up_is_not_joined(mgmoments, mpirun):
    ours, launchers = socket.socketpair()
    launchers.close()
    with ours:
        launch = {"PMI_RANK": "1", "PMI_SIZE": "2", "PMI_FD": str(ours.fileno())}
        options = {"env": os.environ | launch, "pass_fds": [ours.fileno()]}
        assert (
            "earlier command" in mgmoments(*SAMPLE, "--draws", 50, "-o", "t.h5", **options).stderr
        )


def test_run_spreads_each_case_over_the_ranks(mgmoments, mpirun, tmp_path, monkeypatch):
    (tmp_path / "suite.toml").write_text(
        'sampler = "lanes"\n'
        'estimators = ["omega1"]\naccuracy = { mean_error = 0.02, max_error = 0.1 }\n'
        '[[case]]\nname = "a"\ninput = "d.txt"\n'
        '[[case]]\nname = "b"\ndegrees = [2, 2, 3, 3, 4]\n'
    )
    mgmoments("run", "suite.toml", "-o", "alone")
    monkeypatch.setenv("OMPI_MCA_pml_monitoring_enable", "2")
    monkeypatch.setenv("OMPI_MCA_pml_monitoring_enable_output", "1")
    traffic = mpirun(2, "run", "suite.toml", "-o", "ranks")
    assert re.search(r"E\t1\t0\t[1-9]\d* bytes", traffic), "rank 1 sent rank 0 no sums"
    for name in ("a.h5", "b.h5"):
        assert bits(tmp_path / "ranks" / name) == bits(tmp_path / "alone" / name)
