"""merge, verify, and files that are old, foreign or damaged."""

import hashlib
import shutil

import h5py
import numpy as np
import pytest
from truth_files import DEGREES, LOOSE, bits, names_in, write_degrees


@pytest.fixture
def runs(mgmoments, tmp_path):
    """1.h5 to 4.h5, by seed, of unequal lengths."""
    write_degrees(tmp_path)
    for seed in range(1, 5):
        mgmoments("sample", "d.txt", "-o", f"{seed}.h5", "--seed", seed, "--draws", 100 * seed)


@pytest.fixture
def truth(mgmoments, tmp_path):
    write_degrees(tmp_path)
    mgmoments("sample", "d.txt", "-o", "t.h5", *LOOSE)
    return tmp_path / "t.h5"


def scale(path, datasets, factor):
    with h5py.File(path, "r+") as file:
        for name in datasets:
            file[name][...] = file[name][:] * factor


def set_attribute(path, name, value):
    with h5py.File(path, "r+") as file:
        file.attrs[name] = value


def test_merges_of_merges_and_of_copies_verify_bit_for_bit(mgmoments, tmp_path, runs):
    mgmoments("merge", "1.h5", "2.h5", "3.h5", "4.h5", "-o", "flat.h5")
    mgmoments("merge", "4.h5", "2.h5", "1.h5", "3.h5", "-o", "shuffled.h5")
    assert bits(tmp_path / "flat.h5") == bits(tmp_path / "shuffled.h5")
    mgmoments("export", "4.h5", "--publish", "--no-labels", "-o", "copy.h5")
    assert not mgmoments.json("info", "copy.h5")["has_state"]
    mgmoments("merge", "1.h5", "3.h5", "-o", "odd.h5")
    mgmoments("merge", "2.h5", "copy.h5", "-o", "even.h5")
    nested = mgmoments.json("merge", "odd.h5", "even.h5", "-o", "nested.h5")
    assert nested["mean_se"] == pytest.approx(mgmoments.json("info", "flat.h5")["mean_se"], 1e-12)
    assert [run["seed"] for run in nested["runs"]] == [1, 3, 2, 4]
    for name in ("copy.h5", "flat.h5", "nested.h5"):
        assert mgmoments.json("verify", name)["comparison"] == "bit for bit"


def test_runs_on_a_single_graph_merge(mgmoments):
    for seed in (1, 2):
        mgmoments("sample", "-", "-o", f"{seed}.h5", "--seed", seed, input="2\n2\n2\n")
    merged = mgmoments.json("merge", "1.h5", "2.h5", "-o", "both.h5")
    assert (merged["converged"], merged["max_se"], merged["max_rhat"]) == (True, 0, 1)


@pytest.mark.parametrize("degrees", [[4, 3, 2, 2, 1], [5, 2, 2, 2, 2, 1]])
def test_a_simple_model_is_kept_by_every_command_and_never_mixed(mgmoments, tmp_path, degrees):
    write_degrees(tmp_path, degrees)
    sample = ["sample", "d.txt", *LOOSE, "--resume"]
    for seed, law in [(1, "simple"), (2, "simple"), (3, "multigraph")]:
        assert (
            mgmoments.json(*sample, "--seed", seed, "--model", law, "-o", f"{seed}.h5")["law"]
            == law
        )
    assert mgmoments.json("merge", "1.h5", "2.h5", "-o", "both.h5")["converged"]
    mgmoments("export", "both.h5", "--publish", "-o", "copy.h5")
    for command in (["info"], ["info", "--cite"], ["verify", "--input", "d.txt"]):
        summary = mgmoments.json(*command, "copy.h5")
        model = [summary[key] for key in ("model", "shape", "law", "loops", "converged")]
        assert model == ["uniform simple graph", "undirected", "simple", "drop", True]
    with h5py.File(tmp_path / "copy.h5") as file:
        assert (file["omega"][0, 1], file["omega"][1, -1], file["omega_se"][1, -1]) == (1, 0, 0)
    assert "simple graph" in mgmoments("draw", "d.txt", "--model", "simple", "-o", "g.csv").stdout
    assert "another model" in mgmoments("merge", "1.h5", "3.h5", "-o", "m.h5", status=2).stderr
    assert "--model simple" in mgmoments(*sample, "-o", "1.h5", status=2).stderr


def test_merge_refuses_what_it_cannot_pool(mgmoments, tmp_path, runs):
    mgmoments("merge", "1.h5", "2.h5", "-o", "both.h5")
    mgmoments("estimate", "d.txt", "-o", "estimate.h5")
    mgmoments("sample", "d.txt", "-o", "cold.h5", "--seed", 9, "--time-limit", 1e-9, status=3)
    for name, degrees in [("other", [2, 2, 2, 2]), ("reversed", DEGREES[::-1])]:
        write_degrees(tmp_path, degrees, "e.txt")
        mgmoments("sample", "e.txt", "-o", f"{name}.h5", "--seed", 9, *LOOSE)
    set_attribute(tmp_path / "4.h5", "stream_version", 0)
    before = names_in(tmp_path)
    for others, cause in [
        ([], "two or more"),
        (["2.h5"], "seed 2"),
        (["3.h5", "both.h5"], "seed 2"),
        (["other.h5"], "other degrees"),
        (["reversed.h5"], "another order"),
        (["estimate.h5"], "an estimate"),
        (["cold.h5"], "warm-up"),
        (["4.h5"], "stream version 0"),
    ]:
        assert cause in mgmoments("merge", "2.h5", *others, "-o", "m.h5", status=2).stderr
    assert "input" in mgmoments("merge", "1.h5", "2.h5", "-o", "1.h5", "--force", status=2).stderr
    assert "merged" in mgmoments("sample", "d.txt", "-o", "both.h5", "--resume", status=2).stderr
    assert names_in(tmp_path) == before


def test_a_merge_converges_by_its_own_accuracy_and_only_if_the_runs_agree(
    mgmoments, tmp_path, runs
):
    merge = ["merge", "3.h5", "4.h5", "-o", "m.h5", "--force", "--max-error", 1, "--mean-error"]
    alone = mgmoments.json("info", "4.h5")["mean_se"]
    set_attribute(tmp_path / "4.h5", "converged", 0)
    assert mgmoments.json(*merge, alone)["converged"]
    assert not mgmoments.json(*merge, alone / 2, status=3)["converged"]
    scale(tmp_path / "4.h5", ["by_degree/omega"], 1 + 10 * alone)
    assert "disagree" in mgmoments(*merge, 1, status=3).stdout
    again = ["merge", "m.h5", "1.h5", "-o", "n.h5", "--force"]
    assert "disagree" in mgmoments(*again, status=3).stdout
    with h5py.File(tmp_path / "m.h5", "r+") as file:
        del file["indicators"]  # which the first merged files lack
    assert "disagree" in mgmoments(*again, status=3).stdout


@pytest.mark.parametrize("moment", ["omega", "sigma_se"])
def test_verify_finds_a_change_in_the_last_bit(mgmoments, truth, moment):
    scale(truth, [moment], 1 + 2**-52)
    assert "disagrees" in mgmoments("verify", truth, status=2).stderr
    scale(truth, [f"by_degree/{moment}"], 1 + 2**-52)
    verdict = mgmoments.json("verify", truth, status=1)
    assert not verdict["verified"]
    assert [line.split(":")[0] for line in verdict["differences"]] == [moment]


def test_verify_says_whether_the_run_converged_and_what_it_left_unchecked(mgmoments, truth):
    verdict = mgmoments.json("verify", truth)
    assert (verdict["verified"], verdict["converged"], verdict["law"]) == (True, True, "multigraph")
    assert "--input" in verdict["not_checked"][0]
    mgmoments("sample", "d.txt", "-o", "cold.h5", "--time-limit", 1e-9, status=3)
    lines = [" ".join(line.split()) for line in mgmoments("verify", "cold.h5").stdout.splitlines()]
    assert "converged no" in lines
    assert any("warm-up" in line for line in lines)
    set_attribute(truth.with_name("cold.h5"), "converged", 1)
    assert not mgmoments.json("verify", "cold.h5", status=1)["converged"]


def test_verify_ties_a_file_to_its_input(mgmoments, tmp_path, root):
    network = shutil.copy(root / "tests/data/released/office.csv", tmp_path / "n.csv")
    mgmoments("sample", network, "-o", "t.h5", *LOOSE)
    mgmoments("export", "t.h5", "--publish", "--no-labels", "-o", "nameless.h5")

    def verdict(name, *options, **expected):
        found = mgmoments.json("verify", name, "--input", network, *options, **expected)
        return " ".join(found["differences"]), " ".join(found["not_checked"])

    assert "label" not in verdict("t.h5")[1]
    assert "label" in verdict("nameless.h5")[1]
    assert "degrees" in verdict("t.h5", "--weight", "none", status=1)[0]
    with h5py.File(tmp_path / "t.h5", "r+") as file:
        file["nodes/label"][...] = file["nodes/label"][:][::-1]
    assert "labels" in verdict("t.h5", status=1)[0]
    network.write_text(network.read_text() + "\n")
    assert "checksum" in verdict("nameless.h5", status=1)[0]


def digest_by_the_manual(path):
    def numbers(values):
        return np.where(np.isnan(values), np.nan, values).astype("<f8").tobytes()

    with h5py.File(path) as file:
        parts = {name: bytes(file.attrs[name]) for name in ("model", "method")}
        parts["converged"] = b"%d" % file.attrs["converged"]
        parts["label"] = b"".join(label + b"\0" for label in file["nodes/label"])
        parts["degree"] = file["nodes/degree"][:].astype("<i8").tobytes()
        for name, values in file["by_degree"].items():
            if values.ndim == 2:
                parts[name] = numbers(values[:][np.tril_indices(len(values))])
            elif name == "beta":
                parts[name] = numbers(values[:])
    lines = [f"{name} sha256:{hashlib.sha256(parts[name]).hexdigest()}\n" for name in sorted(parts)]
    return "sha256:" + hashlib.sha256("".join(lines).encode()).hexdigest()


def test_the_digest_follows_the_content_alone(mgmoments, tmp_path, truth):
    def digest(name):
        return mgmoments.json("info", name, "--cite")["digest"]

    first = digest(truth)
    assert first == digest_by_the_manual(truth)
    mgmoments("sample", "d.txt", "-o", "again.h5", *LOOSE, "--threads", 1, "--credit", "Ünal")
    assert digest("again.h5") == first
    cited = mgmoments("info", "again.h5", "--cite").stdout
    assert all(part in cited for part in (first, "Ünal", "Chodrow", "loopless multigraph"))
    mgmoments("sample", "d.txt", "-o", "other.h5", *LOOSE, "--seed", 2)
    with h5py.File(truth, "r+") as file:
        file["nodes/label"][...] = file["nodes/label"][:][::-1]
    assert len({first, digest("other.h5"), digest(truth)}) == 3
    assert "result file" in mgmoments("info", "d.txt", "--cite", status=2).stderr


def test_verify_finds_a_false_record(mgmoments, truth):
    set_attribute(truth, "seed", 2)
    mgmoments("verify", truth, status=1)
    set_attribute(truth, "merges", 1)
    assert "runs that it lacks" in mgmoments("verify", truth, status=2).stderr


@pytest.mark.parametrize(("name", "value"), [("stream_version", 0), ("method", "retired")])
def test_an_older_stream_is_compared_within_its_error_bars(mgmoments, truth, name, value):
    set_attribute(truth, name, value)
    verdict = mgmoments.json("verify", truth)
    assert verdict["comparison"] == "within the error bars"
    assert verdict["omega"]["rms_z"] > 0
    assert "finished" in mgmoments("sample", "d.txt", "-o", truth, "--resume", *LOOSE).stderr
    assert "version" in mgmoments("sample", "d.txt", "-o", truth, "--resume", status=2).stderr
    scale(truth, ["omega", "by_degree/omega"], 1 + 6 * mgmoments.json("info", truth)["mean_se"])
    assert "omega lies outside" in mgmoments("verify", truth, status=1).stdout


def test_bad_files_are_refused_by_every_command(mgmoments, tmp_path, truth):
    whole = truth.read_bytes()
    with h5py.File(truth) as file:
        flipped = bytearray(whole)
        flipped[file["by_degree/omega"].id.get_chunk_info(0).byte_offset + 100] ^= 1
    with h5py.File(tmp_path / "foreign.h5", "w") as file:
        file["omega"] = [[0, 1], [1, 0]]
    set_attribute(shutil.copy(truth, tmp_path / "newer.h5"), "format_version", 99)
    (tmp_path / "flipped.h5").write_bytes(flipped)
    (tmp_path / "cut.h5").write_bytes(whole[:-1])
    (tmp_path / "empty.h5").write_bytes(b"")
    mgmoments("sample", "d.txt", "-o", "other.h5", "--seed", 2, *LOOSE)
    before = names_in(tmp_path)
    for name, cause in [
        ("foreign.h5", "not a result"),
        ("newer.h5", "format version 99"),
        ("flipped.h5", "checksum"),
        ("cut.h5", "truncated"),
        ("empty.h5", "not an HDF5 file"),
    ]:
        for command in (
            ["info"],
            ["verify"],
            ["export", "-o", "x.csv"],
            ["merge", "-o", "x.h5", "other.h5"],
            ["sample", "d.txt", *LOOSE, "--resume", "-o"],
        ):
            message = mgmoments(*command, name, status=2).stderr.splitlines()[-1]
            assert name in message
            assert cause in message
    assert names_in(tmp_path) == before


def test_a_file_of_format_1_still_opens(mgmoments, tmp_path, root):
    """Never remake the file once a release has written this format. It came from:

    printf '%s\\n' 0 1 2 2 3 4 | mgmoments sample - --sampler swap --draws 200 --credit nobody \\
        -o tests/data/format-1.h5 --force
    """
    old = root / "tests/data/format-1.h5"
    summary = mgmoments.json("info", old)
    assert (summary["format_version"], summary["nodes"], summary["edges"]) == (1, 6, 6)
    assert (summary["method"], summary["runs"][0]["draws"]) == ("swap", 200)
    # This also fails if swap's bits change while its stream version does not.
    mgmoments("verify", old)
    mgmoments("export", old, "--publish", "-o", "copy.h5")
    assert bits(tmp_path / "copy.h5")["omega"] == bits(old)["omega"]
