import pickle

import h5py
import numpy as np
import pytest
from scipy.sparse.linalg import eigsh

import mgmoments as mg

MOMENTS = ["omega", "chi", "sigma"]
LOOSE = {"mean_error": 0.02, "max_error": 0.1}


def assert_same_bits(result, path, names):
    with h5py.File(path) as file:
        assert result.labels.tolist() == file["nodes/label"].asstr()[:].tolist()
        for name in names:
            assert getattr(result, name).tobytes() == file[name][:].tobytes()
            assert result.by_degree(name).tobytes() == file["by_degree"][name][:].tobytes()


@pytest.mark.parametrize("estimator", ["auto", "omega1", "omega2"])
def test_estimates_have_the_programs_bits(estimator, office, program):
    program("estimate", office, "--estimator", estimator, "-o", "out.h5")
    assert_same_bits(mg.estimate(office, estimator), "out.h5", MOMENTS)


def test_a_seed_gives_the_programs_bits(office, program):
    seed = 2**64 - 1
    program("sample", office, "--seed", seed, "--draws", 200, "--chains", 64, "-o", "out.h5")
    names = MOMENTS + [f"{name}_se" for name in MOMENTS]
    truth = mg.sample(office, seed=seed, draws=200, chains=64)
    for result in truth, mg.load("out.h5"), pickle.loads(pickle.dumps(truth)):
        assert_same_bits(result, "out.h5", names)
    assert not np.array_equal(mg.sample(office, draws=200, chains=64).omega, truth.omega)


def test_files_go_both_ways(office, program):
    truth = mg.sample(office, "truth.h5", **LOOSE)
    program("verify", "truth.h5")
    with pytest.raises(ValueError, match="exists"):
        mg.sample(office, "truth.h5", **LOOSE)
    finer = mg.sample(office, "truth.h5", resume=True, mean_error=0.003)
    assert np.array_equal(finer.omega, mg.sample(office, mean_error=0.003).omega)
    with pytest.raises(ValueError, match="exists"):
        truth.save("truth.h5")
    truth.save("truth.h5", force=True)
    assert truth.summary.items() <= program("info", "truth.h5").items()
    truth.save("omega.npy")
    assert np.array_equal(np.load("omega.npy"), truth.omega)


def test_every_view_agrees_with_the_matrix():
    result = mg.estimate([7, 0, 2, 9, 2, 4], "omega1", labels="abcdef")
    vectors = np.random.default_rng(1).normal(size=(6, 2))
    for name in MOMENTS:
        matrix, operator = getattr(result, name), result.operator(name)
        assert [[result.pair(u, v)[name] for v in "abcdef"] for u in "abcdef"] == matrix.tolist()
        assert np.array_equal(result.row("d", name), matrix[3])
        for x in vectors, vectors[:, 0], vectors @ [1, 1j], np.arange(6):
            assert operator @ x == pytest.approx(matrix @ x)
            assert operator.T @ x == pytest.approx(matrix @ x)
    assert result.beta[2] == result.beta[4] != result.beta[0]
    assert result.distinct_degrees.tolist() == [0, 2, 4, 7, 9]
    size = "uniform loopless multigraph; 6 nodes, 12 edges"
    assert repr(result) == f"<Result: estimate by omega1; {size}; omega, chi, sigma>"
    with pytest.raises(KeyError, match="'z'"):
        result.pair("a", "z")
    with pytest.raises(ValueError, match="read-only"):
        result.omega[0, 2] = 0
    with pytest.raises(AttributeError, match="no omega_se"):
        _ = result.omega_se
    with pytest.raises(ValueError, match="choose from omega"):
        result.operator("mu")


def test_a_large_network_needs_no_matrix():
    degrees = np.tile([1, 2, 5, 40], 250_000)
    result = mg.estimate(degrees)
    operator = result.operator()
    assert np.allclose(operator @ np.ones(len(degrees)), degrees)
    largest = eigsh(operator, 1, v0=np.ones(len(degrees)), ncv=3)[0]
    assert largest == pytest.approx(degrees @ degrees / degrees.sum(), rel=1e-3)
    with pytest.raises(MemoryError, match="operator"):
        _ = result.omega


def test_stopping_short_warns(office):
    with pytest.warns(RuntimeWarning, match="NOT CONVERGED"):
        assert not mg.sample(office, mean_error=1e-9, time_limit=0.05).converged


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"seed": -1}, "whole number"),
        ({"seed": 2**64}, "limit"),
        ({"draws": 2.5}, "whole number"),
        ({"threads": 0}, "whole number"),
        ({"mean_error": "small"}, "not a number"),
        ({"mean_error": -1}, "error"),
        ({"draws": 9, "max_error": 0.1}, "excludes"),
        ({"sampler": "quick"}, "unknown sampler"),
        ({"resume": True}, "output"),
        ({"output": "truth.csv"}, ".h5"),
    ],
)
def test_bad_options(options, cause):
    with pytest.raises(ValueError, match=cause):
        mg.sample([2, 2, 3, 3], **options)
