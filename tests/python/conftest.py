import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

OFFICE = [
    ("ann", "bo", 9),
    ("ann", "cy", 4),
    ("bo", "cy", 5),
    ("cy", "dee", 1),
    ("dee", "eli", 6),
    ("dee", "fay", 3),
    ("eli", "fay", 7),
    ("fay", "gus", 1),
    ("gus", "hal", 8),
    ("gus", "ann", 1),
]


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def rows():
    return OFFICE


@pytest.fixture
def office():
    Path("office.csv").write_text(
        "source,target,weight\n" + "".join(f"{u},{v},{w}\n" for u, v, w in OFFICE)
    )
    return "office.csv"


@pytest.fixture
def program():
    """Gives the program's JSON, or with `status=2` its message."""

    def call(*arguments, status=0):
        command = [os.environ["MGMOMENTS"], *map(str, arguments), "--json"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stderr
        return done.stderr if status else json.loads(done.stdout)

    return call


@pytest.fixture
def fresh_python():
    """Runs code in an interpreter of its own."""

    def call(code):
        command = [sys.executable, "-c", textwrap.dedent(code)]
        done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=120)
        assert done.returncode == 0, done.stderr
        return done

    return call
