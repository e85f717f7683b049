"""The module as a guest in someone's interpreter."""

import ast
import os
import signal
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import h5py
import networkx as nx
import numpy as np
import pytest

import mgmoments as mg
from mgmoments import _core

DEGREES = [1, 2, 2, 3, 4, 5, 7, 9, 11, 14]


@contextmanager
def ctrl_c_soon(seconds=0.2):
    """It comes from a Python thread, which can run only if the call has released the GIL."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(seconds, os.kill, [os.getpid(), signal.SIGINT])
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            yield
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)


@pytest.mark.parametrize(
    "endless",
    [
        lambda: mg.sample(DEGREES, mean_error=1e-9),
        lambda: mg.run(DEGREES, "out", mean_error=1e-9),
        lambda: mg.draw(DEGREES, 10**8, each=bool),
        lambda: mg.test(nx.karate_club_graph(), "triangles", draws=10**7),
        lambda: mg.communities(nx.karate_club_graph(), groups=3, starts=10**5),
    ],
)
def test_ctrl_c_stops(endless):
    with ctrl_c_soon():
        endless()


def test_ctrl_c_saves_a_run_that_resumes():
    with ctrl_c_soon():
        mg.sample(DEGREES, "truth.h5", mean_error=1e-9)
    stopped = mg.load("truth.h5")
    assert not stopped.converged
    draws = 2 * stopped.summary["runs"][0]["draws"] + 100
    resumed = mg.sample(DEGREES, "truth.h5", draws=draws, resume=True)
    assert np.array_equal(resumed.omega, mg.sample(DEGREES, draws=draws).omega)


def test_ctrl_c_ends_an_estimate_early():
    network = mg.read(range(1, 6001))
    start = time.process_time()
    with ctrl_c_soon(0.02):
        mg.estimate(network, "omega2")
    stopped = time.process_time()
    mg.estimate(network, "omega2")
    assert stopped - start < (time.process_time() - stopped) / 2


@pytest.mark.filterwarnings("ignore:stopped short")
def test_progress_is_shown_in_a_notebook_and_erased(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "ipykernel", sys)
    mg.sample(DEGREES, mean_error=1e-9, time_limit=1.5)
    shown = capsys.readouterr()
    assert shown.out == ""
    assert "\rsampling" in shown.err
    assert shown.err.endswith(" \r")


@pytest.mark.parametrize("modules", ["h5py, mgmoments", "mgmoments, h5py"])
def test_h5py_in_the_same_process(modules, fresh_python):
    done = fresh_python(f"""
        import {modules}
        result = mgmoments.estimate({DEGREES})
        result.save("a.h5")
        with h5py.File("a.h5") as file:
            assert (file["omega"][:] == mgmoments.load("a.h5").omega).all()
            result.save("a.h5", force=True)
            assert "absent" not in file
            assert file["chi"].shape == (10, 10)
    """)
    assert done.stderr == ""


def test_a_file_that_h5py_left_open_is_finished_at_exit(fresh_python):
    fresh_python("""
        import ctypes, mgmoments
        mgmoments.estimate([1, 1]).save("a.h5")
        import h5py
        file = h5py.File("theirs.h5", "w")
        file["x"] = [1, 2, 3]
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(file))
    """)
    with h5py.File("theirs.h5") as file:
        assert file["x"][:].tolist() == [1, 2, 3]


def test_forked_workers_after_threads_have_run(fresh_python):
    fresh_python(f"""
        import multiprocessing, mgmoments
        def work(seed):
            return mgmoments.sample({DEGREES}, seed=seed, draws=50, chains=256, threads=2)
        here = work(1)
        with multiprocessing.get_context("fork").Pool(1) as pool:
            assert (pool.apply_async(work, [1]).get(30).omega == here.omega).all()
    """)


def test_the_stubs_name_what_the_module_has():
    def declared(body):
        return {getattr(node, "name", None) or node.target.id: node for node in body}

    def public(names):
        return {name for name in names if not name.startswith("_")}

    tree = ast.parse(Path(mg.__file__).with_name("_core.pyi").read_text())
    stubs = declared(node for node in tree.body if not isinstance(node, ast.ImportFrom))
    assert public(stubs) == public(dir(_core))
    for name in "Network", "Result":
        members = declared(stubs["_Nodes"].body + stubs[name].body)
        assert set(members) == public(dir(getattr(_core, name)))


def test_an_old_pybind11_is_refused_under_numpy_2(fresh_python):
    done = fresh_python("""
        import numpy
        numpy.__version__ = "2.0.0"
        try:
            import mgmoments
        except ImportError as refusal:
            print(refusal)
    """)
    assert ("pybind11 2.12 or later" in done.stdout) == (mg._core.pybind11_version < (2, 12))


def test_pandas_is_optional(fresh_python):
    fresh_python("""
        import sys
        sys.modules["pandas"] = None
        import mgmoments as mg
        cycle = [[0, 2, 0, 1], [2, 0, 1, 0], [0, 1, 0, 2], [1, 0, 2, 0]]
        assert mg.communities(cycle, partition=list("aabb")).modularity > 0
    """)
