"""What version 0.1.0 wrote loads whole, and a wiped chunk does not load."""

from pathlib import Path

import h5py
import numpy as np
import pytest

import mgmoments as mg

RELEASED = Path(__file__).resolve().parents[1] / "data/released"


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*.h5")), ids=lambda path: path.stem)
def test_a_released_file_loads(path):
    result = mg.load(path)
    with h5py.File(path) as file:
        assert list(result.labels) == list(file["nodes/label"].asstr())
        for name in {"omega", "chi", "sigma", "omega_se"} & set(file):
            assert np.array_equal(getattr(result, name), file[name])


def test_a_wiped_chunk_does_not_load(tmp_path):
    path = tmp_path / "e.h5"
    mg.estimate(list(range(1, 261)), estimator="omega0").save(path)
    with h5py.File(path) as file:
        chunk = file["by_degree/omega"].id.get_chunk_info(1)
    with open(path, "r+b") as file:
        file.seek(chunk.byte_offset)
        file.write(bytes(chunk.size))
    with pytest.raises(ValueError, match="overwritten with zeros"):
        mg.load(path)
