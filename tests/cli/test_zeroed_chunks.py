"""A chunk of zeros passes its checksum, and every read must notice it all the same."""

import h5py
import numpy as np
import pytest
from truth_files import names_in, write_degrees

# Enough classes for a matrix to take two chunks.
MANY_DEGREES = list(range(1, 261))


def wipe_chunk(path, dataset, index):
    with h5py.File(path) as file:
        assert file[dataset].id.get_num_chunks() > 1
        chunk = file[dataset].id.get_chunk_info(index)
    with open(path, "r+b") as file:
        file.seek(chunk.byte_offset)
        file.write(bytes(chunk.size))
    with h5py.File(path) as file:
        file[dataset][:]  # HDF5 sees nothing wrong


@pytest.fixture(params=["with a count", "without, as first written"])
def age(request):
    """Call it on a file to take out the counts of zeros, in half the tests."""

    def strip(path):
        if request.param != "with a count":
            with h5py.File(path, "r+") as file:
                names = []
                file.visit(names.append)
                for name in names:
                    file[name].attrs.pop("zero_blocks", None)
        return path

    return strip


def sample(mgmoments, name, *options, **expected):
    command = ["sample", "d.txt", "-o", name, "--time-limit", 1e-9, "--chains", 32]
    return mgmoments(*command, *options, **expected)


def test_every_command_notices_a_wiped_chunk_of_omega(mgmoments, tmp_path, age):
    write_degrees(tmp_path, MANY_DEGREES)
    for seed, name in [(1, "t.h5"), (2, "sound.h5")]:
        sample(mgmoments, name, "--seed", seed, status=3)
        with h5py.File(tmp_path / name, "r+") as file:
            file.attrs["draws"] = 5  # as good as a longer run, for these commands
    wipe_chunk(age(tmp_path / "t.h5"), "by_degree/omega", 1)
    before = names_in(tmp_path)
    for command in [
        "info t.h5",
        "verify t.h5",
        "compare t.h5",
        "export t.h5 -o x.npy",
        "export t.h5 --publish -o x.h5",
        "merge sound.h5 t.h5 -o x.h5",
        "sample d.txt --draws 5 --resume -o t.h5",
    ]:
        refusal = mgmoments(*command.split(), status=2).stderr
        assert "/by_degree/omega has been overwritten with zeros" in refusal, command
    assert names_in(tmp_path) == before


def test_a_wiped_chunk_of_a_matrix_by_node_is_not_scored(mgmoments, tmp_path, age):
    write_degrees(tmp_path, [1, 2, 3] * 100)
    mgmoments("sample", "d.txt", "-o", "t.h5", "--draws", 5)
    mgmoments("export", "t.h5", "-o", "m.h5")
    mgmoments("export", "t.h5", "--publish", "-o", "copy.h5")
    for name in ("m.h5", "copy.h5"):
        mgmoments("compare", "t.h5", "--estimate", f"m={age(tmp_path / name)}")
        wipe_chunk(tmp_path / name, "omega", 0)
        assert (
            "with zeros" in mgmoments("compare", "t.h5", "--estimate", f"m={name}", status=2).stderr
        )
    wipe_chunk(age(tmp_path / "t.h5"), "omega", 0)
    resume = ["sample", "d.txt", "-o", "t.h5", "--draws", 5, "--resume"]
    assert "damaged" in mgmoments(*resume, status=2).stderr


def test_a_wiped_chunk_of_state_is_not_resumed(mgmoments, tmp_path, age):
    write_degrees(tmp_path, MANY_DEGREES[:220])
    command = ["sample", "d.txt", "-o", "t.h5", "--resume", "--draws"]
    mgmoments(*command, 5)
    sizes = {}
    with h5py.File(tmp_path / "t.h5") as file:
        file["state"].visititems(
            lambda _, item: sizes.update({item.name: getattr(item, "size", 0)})
        )
    largest = max(sizes, key=sizes.get)
    wipe_chunk(age(tmp_path / "t.h5"), largest, 0)
    before = (tmp_path / "t.h5").read_bytes()
    assert "overwritten with zeros" in mgmoments(*command, 10, status=2).stderr
    with h5py.File(tmp_path / "t.h5") as file:
        has_count = "zero_blocks" in file[largest].attrs
    # A sound state can hold such zeros too, and its file must open.
    mgmoments("info", "t.h5", status=2 if has_count else 0)
    assert (tmp_path / "t.h5").read_bytes() == before


@pytest.mark.parametrize("isolated", [600, 140_000])
def test_chunks_that_really_are_zeros_open(mgmoments, tmp_path, age, isolated):
    write_degrees(tmp_path, [0] * isolated + [2, 2, 3, 3])
    mgmoments("estimate", "d.txt", "-o", "e.h5")
    with h5py.File(tmp_path / "e.h5") as file:
        dataset = file["omega" if isolated < 1000 else "nodes/degree"]
        assert not np.any(dataset[: dataset.chunks[0]])
    assert mgmoments.json("info", age(tmp_path / "e.h5"))["nodes"] == isolated + 4
