import os
import subprocess
import sys
from pathlib import Path

import pytest
from pages import ROOT


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An install tree, moved since it was made, whose program is first on PATH."""
    folder = tmp_path_factory.mktemp("install")
    build = os.environ.get("MGMOMENTS_BUILD", ROOT / "build/release")
    subprocess.run(["cmake", "--install", build, "--prefix", folder / "first"], check=True)
    moved = (folder / "first").rename(folder / "moved here")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", f"{moved / 'bin'}:{Path(sys.executable).parent}", prepend=":")
        yield moved
