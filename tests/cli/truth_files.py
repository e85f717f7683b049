"""What the tests of ground-truth files share."""

import subprocess
import time

import h5py

DEGREES = [0, 1, 2, 2, 3, 4, 5, 7, 9, 11, 14]
LOOSE = ["--mean-error", 0.02, "--max-error", 0.1]
ENDLESS = ["--mean-error", 1e-9]


def write_degrees(folder, degrees=DEGREES, name="d.txt"):
    (folder / name).write_text("".join(f"{degree}\n" for degree in degrees))


def bits(path):
    """All of a result file that must not depend on how its run was cut up or spread out."""
    content = {}

    def add(name, item):
        if isinstance(item, h5py.Dataset) and not name.endswith("_seconds"):
            content[name] = item[:].tobytes()

    with h5py.File(path) as file:
        file.visititems(lambda name, item: None if name.startswith("state") else add(name, item))
        for name, value in file.attrs.items():
            if not name.endswith("_seconds"):
                content[name] = value.tobytes()
    return content


def start(mgmoments, *arguments, launcher=(), **options):
    command = [*launcher, mgmoments.path, *arguments]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.Popen(list(map(str, command)), cwd=mgmoments.folder, text=True, **options)


def wait_for(path, process):
    while not path.exists():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.001)


def names_in(folder):
    return {path.name for path in folder.iterdir()}


def write_directed(folder, degrees):
    """The in-degrees are the out-degrees, one node later."""
    rows = zip(degrees, degrees[-1:] + degrees[:-1], strict=True)
    (folder / "d.txt").write_text("out_degree,in_degree\n" + "".join(f"{o},{i}\n" for o, i in rows))
