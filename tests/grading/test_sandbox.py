"""The sandbox starts wherever Python lies, hides what is private, or says why not."""

import os
import shlex
import shutil
import site
import subprocess
import sys
import sysconfig
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from sslbook.grading import sandbox as module
from sslbook.grading.sandbox import SCRATCH, SCRATCH_BYTES, sandbox, scratch_is_full
from tests.grading.course import needs_sandbox

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="not Linux")

PYTHON = Path(sys._base_executable).resolve()
RESTRICTED = {"kernel/apparmor_restrict_unprivileged_userns": 1}
NO_PERMISSIONS = "No permissions to create new namespace"


def inside(prefix, script):
    done = subprocess.run([*prefix, "sh", "-c", script], capture_output=True, text=True)
    return done.stdout.strip()


def write(path, text="secret"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)
    return path


@pytest.fixture
def fake_bwrap(tmp_path, monkeypatch):
    def install(script):
        write(tmp_path / "fake" / "bwrap", f"#!/bin/sh\n{script}\n").chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path / "fake"), prepend=os.pathsep)

    return install


@pytest.fixture
def old_bwrap(fake_bwrap):
    fake_bwrap(
        'case " $* " in *" --size "*) echo "bwrap: Unknown option --size" >&2; exit 1;;'
        f'esac; exec {shlex.quote(shutil.which("bwrap"))} "$@"'
    )


@pytest.fixture
def shown(tmp_path, monkeypatch):
    """A system folder like /usr/lib, which is also reached by a link like /lib."""
    write(tmp_path / "usr/lib/public/file", "public")
    system = [tmp_path / "usr", link(tmp_path / "lib", "usr/lib")]
    monkeypatch.setattr(module, "SYSTEM", [*module.SYSTEM, *map(str, system)])
    return tmp_path / "usr/lib"


@contextmanager
def after(prefix, script):
    """The process ids of a sandbox that has run this script and is still there."""
    command = [*prefix, "sh", "-c", f"{script}; echo; read _"]
    with psutil.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as outer:
        outer.stdout.readline()
        yield [process.pid for process in (outer, *outer.children(recursive=True))]


@needs_sandbox
@pytest.mark.parametrize("scratch", SCRATCH)
def test_scratch_space_runs_out(scratch):
    prefix = sandbox([])
    if "--size" not in prefix:
        pytest.skip("this bubblewrap has no --size")
    fill = f"head -c {SCRATCH_BYTES + 1} /dev/zero > {scratch}/a"
    assert inside(prefix, f"{fill}; wc -c < {scratch}/a") == str(SCRATCH_BYTES)


@needs_sandbox
@pytest.mark.parametrize(
    ("script", "full"),
    [
        ("head -c 65536 /dev/zero > /tmp/a", False),
        ("head -c 65537 /dev/zero > /tmp/a", True),
        ("head -c 65537 /dev/zero > /dev/shm/a", True),
        ("exec 3> /tmp/a; rm /tmp/a; head -c 65537 /dev/zero >&3", True),
        ("touch $(seq 101)", True),
    ],
)
def test_an_old_bubblewraps_scratch_is_measured(old_bwrap, monkeypatch, script, full):
    monkeypatch.setattr(module, "SCRATCH_BYTES", 65536)
    monkeypatch.setattr(module, "SCRATCH_FILES", 100)
    with after(sandbox([]), script) as (outer, *_, inner):
        assert scratch_is_full(inner) == full
        assert not scratch_is_full(outer)  # whose /tmp is the machine's
    assert not scratch_is_full(inner)


@needs_sandbox
def test_only_scratch_can_be_written(old_bwrap, shown):
    blank = write(shown / "in/a.ipynb").parent
    folders = shlex.join(map(str, ["/", "/dev", shown, blank, *SCRATCH]))
    script = f'for f in {folders}; do touch "$f/new" && echo "$f"; done'
    assert inside(sandbox([blank]), script).split() == SCRATCH


@needs_sandbox
@pytest.mark.parametrize(
    "layout", ["linked python", "copies", "linked prefix", "linked venv", "venv ."]
)
def test_it_runs_the_python_of_any_venv(tmp_path, layout):
    python, course = PYTHON, tmp_path / "my course"
    venv = course if layout == "venv ." else course / ".venv"
    if layout == "linked prefix":  # as uv names a minor version
        python = link(tmp_path / "3.x", PYTHON.parents[1]) / "bin" / PYTHON.name
    elif layout in ("linked python", "copies"):
        link(tmp_path / "opt/python3", PYTHON)
        python = link(tmp_path / "bin/python3", "../opt/python3")
    options = ["--copies"] * (layout == "copies")
    subprocess.run([python, "-m", "venv", "--without-pip", *options, venv], check=True)
    write(next(venv.glob("lib/*/site-packages")) / "package.py", "print('imported')")
    if layout == "linked venv":
        venv = link(tmp_path / "home", course) / ".venv"
    secrets = [write(folder / "notes") for folder in (course, tmp_path / "bin")]
    source = shutil.copy(module.__file__, write(course / "book/grading/x").parent)
    probe = "import package, os, sys; print(*map(os.path.exists, sys.argv[1:]))"
    start = f"""if True:
        import pathlib, runpy, subprocess, sys
        prefix = runpy.run_path({str(source)!r})["sandbox"]([pathlib.Path.cwd()])
        subprocess.run([*prefix, sys.executable, "-c", {probe!r}, *sys.argv[1:]])"""
    command = [venv / "bin/python", "-c", start, source, *secrets]
    said = subprocess.check_output(command, cwd=course, text=True)
    assert said.split() == ["imported", "True", "False", "False"]


@needs_sandbox
def test_packages_installed_for_the_user_are_found(tmp_path, monkeypatch):
    monkeypatch.setattr(site, "USER_BASE", str(tmp_path))
    packages = sysconfig.get_path("purelib", "posix_user", {"userbase": tmp_path})
    monkeypatch.setattr(site, "USER_SITE", packages)
    write(Path(packages, "package.py"), "print('imported')")
    monkeypatch.syspath_prepend(packages)
    script = f"{shlex.quote(str(PYTHON))} -c 'import package'"
    assert inside(sandbox([]), script) == "imported"


@needs_sandbox
def test_private_paths_in_a_shown_folder_are_hidden_by_every_name(shown, tmp_path):
    private = [
        write(shown / "masters/a.ipynb").parent,
        write(shown / "masters/old/a.ipynb").parent,
        write(shown / "zips/class.zip"),
        link(tmp_path / "in", write(shown / "handed-in/a.ipynb").parent),
        write(tmp_path / "lib/by-link/a.ipynb").parent,
        write(shown / "out/other").with_name("grades.csv"),
    ]
    prefix = sandbox(private)
    write(shown / "out/grades.csv")
    found = inside(prefix, f"find -L {tmp_path} -type f").split()
    assert sorted(found) == [f"{tmp_path}/lib/public/file", f"{shown}/public/file"]


@needs_sandbox
def test_a_working_folder_is_hidden_around_the_library(shown, monkeypatch):
    library = write(shown / "app/library/code", "public").parent
    monkeypatch.setattr(module, "LIBRARY", library)
    private = [write(shown / "app/notes").parent, write(library / "in/a").parent]
    assert inside(sandbox(private), f"find {shown}/app -type f") == f"{library}/code"


@needs_sandbox
@pytest.mark.parametrize("name", [".", "grades.csv"])
def test_it_refuses_what_it_cannot_hide(name):
    with pytest.raises(ValueError, match=r"need to read .*sslbook, so nothing there"):
        sandbox([module.LIBRARY / name])


@pytest.mark.parametrize(
    ("error", "sysctls", "contained", "cure"),
    [
        ("setting up uid map: Permission denied", RESTRICTED, False, "apparmor_parser"),
        ("loopback: Failed RTM_NEWADDR", RESTRICTED, True, "apparmor_parser"),
        (NO_PERMISSIONS, RESTRICTED, True, "seccomp=unconfined"),
        ("No permissions to create a new namespace", {}, True, "seccomp=unconfined"),
        ("Failed to make / slave: Permission denied", {}, True, "apparmor=unconfined"),
        ("Can't mount proc on /newroot/proc", {}, True, "unmask=ALL"),
        (NO_PERMISSIONS, {"kernel/unprivileged_userns_clone": 0}, True, "_clone=1`"),
        ("Creating new namespace failed", {"user/max_user_namespaces": 0}, False, "-w"),
        (NO_PERMISSIONS, {"kernel/unprivileged_userns_clone": 1}, False, None),
        ("execvp python: No such file or directory", RESTRICTED, True, None),
    ],
)
def test_each_cause_gets_its_own_cure(
    fake_bwrap, tmp_path, monkeypatch, error, sysctls, contained, cure
):
    fake_bwrap(f'echo "bwrap: {error}" >&2; exit 1')
    for name, value in sysctls.items():
        write(tmp_path / name, f"{value}\n")
    monkeypatch.setattr(module, "SYSCTL", tmp_path)
    monkeypatch.setattr(module, "CONTAINER_SIGNS", [tmp_path] * contained)
    with pytest.raises(ValueError) as refusal:
        sandbox([])
    first, *advice, last = str(refusal.value).splitlines()
    assert first == f"The sandbox did not start: bwrap: {error}"
    assert cure in "".join(advice) if cure else not advice
    assert last.startswith("As a last resort, --trusted")


def test_another_system_is_not_told_to_install_bubblewrap(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ValueError, match=r"needs Linux.* WSL 2 .*--trusted"):
        sandbox([])
