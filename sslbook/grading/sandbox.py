"""The bubblewrap command that shows a program Python and nothing else."""

import os
import re
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

LIBRARY = Path(__file__).parents[1]
SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives"]
# Not a whole prefix, which may be a home folder or the course's own.
PYTHON_PARTS = ["bin", "lib", "lib64", "pyvenv.cfg", "share/zoneinfo"]
SCRATCH = ["/tmp", "/dev/shm"]
SCRATCH_BYTES = 100 * 2**20  # whole pages, so that --size never allows more
SCRATCH_FILES = 50_000  # an empty file takes no space, but it does take memory

SYSCTL = Path("/proc/sys")
SWITCHES = {"kernel.unprivileged_userns_clone": 1, "user.max_user_namespaces": 15000}
CONTAINER_SIGNS = ["/.dockerenv", "/run/.containerenv", "/run/secrets/kubernetes.io"]
NO_NAMESPACE = "Creating new namespace failed|No permissions to creat"
NO_RIGHTS = "setting up uid map|loopback: Failed RTM_NEW"
NO_MOUNTS = "Failed to make / slave|Failed to mount tmpfs|pivot_root"
APPARMOR_CURE = """\
AppArmor restricts user namespaces, as on Ubuntu 24.04. Load its profile for \
/usr/bin/bwrap (on the host, if this is a container):
  sudo apt install apparmor-profiles
  sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/
  sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict"""
CONTAINER_CURE = """\
This container forbids a sandbox inside it. Grade on the host, or start it with:
  docker run --security-opt seccomp=unconfined --security-opt apparmor=unconfined \
--security-opt systempaths=unconfined ...
  podman run --security-opt unmask=ALL --security-opt label=disable ..."""
LAST_RESORT = "As a last resort, --trusted runs the submissions with no protection."


def sandbox(private: Iterable[Path]) -> list[str]:
    """The start of the command. ``private`` paths are hidden wherever they lie."""
    if sys.platform != "linux":
        raise ValueError(
            "Submissions are run inside bubblewrap, which needs Linux. Grade on a "
            f"Linux machine, a virtual one, or WSL 2 on Windows. {LAST_RESORT}"
        )
    if not (bwrap := shutil.which("bwrap")):
        raise ValueError(
            "Submissions are run inside bubblewrap, which is not installed. On Debian "
            f"or Ubuntu, run `sudo apt install bubblewrap`. {LAST_RESORT}"
        )
    view = _view(private)
    # Old and setuid bubblewraps refuse --size. There, scratch_is_full is the limit.
    for size in (["--size", str(SCRATCH_BYTES)], []):
        command = [bwrap, "--unshare-all", "--cap-drop", "ALL", "--die-with-parent"]
        command += ["--new-session", "--proc", "/proc", "--dev", "/dev"]
        for scratch in SCRATCH:
            command += [*size, "--tmpfs", scratch]
        command += [*view, "--remount-ro", "/dev", "--remount-ro", "/"]
        command += ["--setenv", "PYTHONUSERBASE", site.getuserbase(), "--chdir", "/tmp"]
        trial = subprocess.run(
            [*command, sys.executable, "-c", ""], capture_output=True
        )
        if not trial.returncode:
            return command
        error = trial.stderr.decode(errors="replace").strip()
        if "--size" not in error:
            break
    error = error or f"exit status {trial.returncode}"
    lines = [f"The sandbox did not start: {error}", *_cures(error), LAST_RESORT]
    raise ValueError("\n".join(lines))


def scratch_is_full(pid: int) -> bool:
    """Whether a process's scratch folders pass their limits. False if unsandboxed."""
    root = f"/proc/{pid}/root"
    with suppress(OSError):  # it has ended, or has no such folders yet
        return not os.path.samefile(root, "/") and any(
            (use.f_blocks - use.f_bfree) * use.f_frsize > SCRATCH_BYTES
            or use.f_files - use.f_ffree > SCRATCH_FILES
            for use in (os.statvfs(root + scratch) for scratch in SCRATCH)
        )
    return False


def _view(private: Iterable[Path]) -> list[str]:
    """Mounts each folder at its real path alone, so that one blank hides it."""
    needed = _needed()
    shown = {path.resolve() for path in needed}
    hidden = set(map(_folder, private))
    if both := shown & hidden:
        raise ValueError(
            f"Submissions need to read {min(both)}, so nothing there can be hidden "
            "from them. Work in another folder, and keep the course's files there."
        )

    def in_view(path: Path) -> bool:
        marked = (above for above in path.parents if above in shown or above in hidden)
        return next(marked, None) in shown

    links = {link for path in needed for link in _links(path)}
    mounts = {p: ["--ro-bind", str(p)] for p in shown if not in_view(p)}
    mounts |= {p: ["--symlink", os.readlink(p)] for p in links if not in_view(p)}
    blanks = sorted(filter(in_view, hidden))
    mounts |= {blank: ["--tmpfs"] for blank in blanks}
    # Outermost first, as the working folder may lie in /usr and hold Python.
    view = [word for path in sorted(mounts) for word in (*mounts[path], str(path))]
    return view + [word for blank in blanks for word in ("--remount-ro", str(blank))]


def _needed() -> list[Path]:
    paths = [*SYSTEM, str(LIBRARY), sys.executable]
    paths += [getattr(sys, "_base_executable", sys.executable)]  # for venv --copies
    for prefix in (sys.prefix, sys.base_prefix):
        paths += [f"{prefix}/{part}" for part in PYTHON_PARTS]
    paths += [path for path in sys.path if path == site.getusersitepackages()]
    return [Path(path) for path in paths if os.path.exists(path)]


def _folder(secret: Path) -> Path:
    """A file is hidden with its folder, as it may be made or replaced later."""
    real = secret.resolve()
    return next(path for path in (real, *real.parents) if path.is_dir())


def _links(path: Path) -> Iterator[Path]:
    """The real place of each symbolic link that is followed on the way to a path."""
    for step in (path, *path.parents):
        if step.is_symlink():
            yield step.parent.resolve() / step.name
            yield from _links(step.parent / step.readlink())


def _cures(error: str) -> Iterator[str]:
    """One error has several causes, so each is confirmed on the machine."""

    def says(*patterns: str) -> bool:
        return bool(re.search(f"bwrap: ({'|'.join(patterns)})", error))

    off = [name for name in SWITCHES if _sysctl(name) == "0"]
    restricted = _sysctl("kernel.apparmor_restrict_unprivileged_userns") == "1"
    contained = any(map(os.path.exists, CONTAINER_SIGNS))
    if off and says(NO_NAMESPACE):
        settings = " ".join(f"{name}={SWITCHES[name]}" for name in off)
        yield f"User namespaces are switched off. Run `sudo sysctl -w {settings}`."
    elif restricted and says(NO_RIGHTS, "Creating new namespace failed: Permission"):
        yield APPARMOR_CURE
    elif contained and says(NO_NAMESPACE, NO_RIGHTS, NO_MOUNTS, "Can't mount proc"):
        yield CONTAINER_CURE


def _sysctl(name: str) -> str | None:
    with suppress(OSError):
        return SYSCTL.joinpath(*name.split(".")).read_text().strip()
    return None
