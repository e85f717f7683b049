import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


class Program:
    """The built program, run in a test's own folder."""

    def __init__(self, folder):
        built = os.environ.get("MGMOMENTS", ROOT / "build/release/mgmoments")
        self.path = str(Path(built).resolve())
        self.folder = folder

    def __call__(self, *arguments, status=0, **options):
        options.setdefault("text", True)
        options.setdefault("cwd", self.folder)
        command = [self.path, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, check=False, **options)
        assert done.returncode == status, done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)


@pytest.fixture
def mgmoments(tmp_path):
    return Program(tmp_path)


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def shared():
    """Other people's network files, which lie beside the checkout or nowhere."""
    folder = ROOT.parent / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("../shared/data is absent")
    return folder
