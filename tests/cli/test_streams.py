"""A published ground truth must verify on every machine and with every compiler."""

import hashlib
import os

import pytest
from truth_files import bits, write_degrees

# Hubs, a heavy corner and a fringe, so that every kind of move and sum takes part.
DEGREES = [2 + 70 // rank for rank in range(1, 61)] + [1] * 40 + [0]

# If one of these must change, raise that sampler's stream_version with it.
FINGERPRINTS = {
    ("swap", "multigraph", 3): "dc3b37d98ee35d7a",
    ("lanes", "multigraph", 3): "9f46336d0de361fc",
    ("sparse", "multigraph", 3): "fa36f458cd6a044d",
    ("swap", "simple", 3): "b8b3bd5fd206eed2",
    ("rewire", "simple", 2): "d0fd8dd033aa8cfb",
    ("curveball", "simple", 2): "415bc8e9b052f294",
}


@pytest.mark.parametrize(("sampler", "law"), [key[:2] for key in FINGERPRINTS])
@pytest.mark.parametrize("tunables", ["", "glibc.cpu.hwcaps=-FMA,-AVX2"])
def test_a_seed_gives_the_bits_of_its_stream_version(mgmoments, tmp_path, sampler, law, tunables):
    write_degrees(tmp_path, DEGREES)
    options = ["--sampler", sampler, "--model", law, "--draws", 20, "--chains", 32]
    environment = {**os.environ, "GLIBC_TUNABLES": tunables}
    summary = mgmoments.json("sample", "d.txt", "-o", "t.h5", *options, env=environment)
    content = bits(tmp_path / "t.h5")
    matrices = b"".join(content[name] for name in sorted(content) if name.startswith("by_degree/"))
    fingerprint = hashlib.sha256(matrices).hexdigest()[:16]
    assert fingerprint == FINGERPRINTS[sampler, law, summary["stream_version"]]
