"""A published ground truth must verify on every machine and with every compiler."""

import hashlib
import os

import pytest
from truth_files import bits, write_degrees, write_directed

# Hubs, a heavy corner and a fringe, so that every kind of move and sum takes part.
DEGREES = [2 + 70 // rank for rank in range(1, 61)] + [1] * 40 + [0]

# If one of these must change, raise that sampler's stream_version with it.
FINGERPRINTS = {
    ("swap", "multigraph", "undirected", 4): "57c5bedaee0f5722",
    ("lanes", "multigraph", "undirected", 4): "768549c2a1d69f40",
    ("sparse", "multigraph", "undirected", 4): "212c688747bb5e7c",
    ("table", "multigraph", "directed", 2): "a63bf4f57598580a",
    ("layers", "multigraph", "directed", 1): "6ef176681cdef8dc",
    ("deal", "stubs", "undirected", 1): "fdae50c32a8048db",
    ("swap", "simple", "undirected", 4): "b8b3bd5fd206eed2",
    ("rewire", "simple", "undirected", 2): "d0fd8dd033aa8cfb",
    ("curveball", "simple", "undirected", 3): "1b0b01faf1f09859",
    ("curveball", "simple", "directed", 3): "acb7ca22d82d814d",
}


@pytest.mark.parametrize("key", FINGERPRINTS, ids=lambda key: "-".join(key[:3]))
@pytest.mark.parametrize("tunables", ["", "glibc.cpu.hwcaps=-FMA,-AVX2"])
def test_a_seed_gives_the_bits_of_its_stream_version(mgmoments, tmp_path, key, tunables):
    sampler, law, shape, version = key
    if shape == "directed":
        write_directed(tmp_path, DEGREES + [1] * 40)  # which makes the rows wide
    else:
        write_degrees(tmp_path, DEGREES)
    options = ["--sampler", sampler, "--model", law, "--draws", 20, "--chains", 32]
    environment = {**os.environ, "GLIBC_TUNABLES": tunables}
    summary = mgmoments.json("sample", "d.txt", "-o", "t.h5", *options, env=environment)
    content = bits(tmp_path / "t.h5")
    matrices = b"".join(content[name] for name in sorted(content) if name.startswith("by_degree/"))
    fingerprint = hashlib.sha256(matrices).hexdigest()[:16]
    assert (summary["stream_version"], fingerprint) == (version, FINGERPRINTS[key])
