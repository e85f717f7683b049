"""A published ground truth must verify on every machine and with every compiler."""

import hashlib
import os

import pytest
from truth_files import bits, write_degrees

# Hubs, a heavy corner and a fringe, so that every kind of move and sum takes part.
DEGREES = [2 + 70 // rank for rank in range(1, 61)] + [1] * 40 + [0]

# If one of these must change, raise that sampler's stream_version with it.
FINGERPRINTS = {
    ("swap", "multigraph", 2): "6b2ac6f823d5dd19",
    ("lanes", "multigraph", 2): "0db73c3f94abe3f8",
    ("sparse", "multigraph", 2): "2eb61be0819efbd2",
    ("swap", "simple", 2): "66c8d6f15182d0e5",
    ("rewire", "simple", 1): "9dfa08aafef3f79c",
    ("curveball", "simple", 1): "7a1592e79301e200",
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
