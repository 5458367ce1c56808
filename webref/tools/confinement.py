"""Has Linux confine a tool that reads a stranger's text.

Landlock decides which files the tool may read or execute, and lets it write none. A seccomp filter allows
only the system calls that a compiler needs: none that opens a socket, starts a process, signals another or
changes a file. Neither needs privileges.

Landlock does not hide names: a file that is denied gives another error than one that is absent. So the caller
must also keep the tool from looking, as `seal` does.
"""

import ctypes
import errno
import os
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path

if sys.platform == "linux":
    import fcntl
    import resource
    import termios

_ALLOWED_CALLS = """
    read pread64 readv write writev lseek close close_range dup2 dup3 getdents64 getcwd
    access faccessat faccessat2 stat lstat fstat newfstatat statx statfs fstatfs readlink readlinkat
    brk mmap munmap mremap mprotect madvise futex set_robust_list set_tid_address rseq arch_prctl
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall sched_yield sched_getaffinity
    getpid getppid gettid getuid geteuid getgid getegid uname getrandom getrusage getrlimit
    clock_gettime gettimeofday time execve exit exit_group
""".split()  # noqa: SIM905
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_CLONE_THREAD = 0x10000
_LOADER_CACHE = Path("/etc/ld.so.cache")
_LOADED = re.compile(r"^ *\d+:\t(calling init|initialize program): (/.*)", re.MULTILINE)
_LOADER = re.compile(r"ld[-.\d].*so")
_SECONDS_BETWEEN_LOOKS = 0.001


@dataclass(frozen=True)
class Confinement:
    programs: tuple[Path, ...]  # the tool itself and its loader
    readable: tuple[Path, ...]  # files, and folders with all that is in them
    is_sealed: bool = False  # the tool can open no file at all once it has read its input

    def enter(self) -> None:
        """Popen's `preexec_fn`. Only for a system on which `why_unavailable` is empty."""
        from landlock import FSAccess, Ruleset

        ctypes.set_errno(0)  # the library takes one that an earlier call left for a failure of its own
        rules = Ruleset()
        rules.allow(*self.programs, rules=FSAccess.READ_FILE | FSAccess.EXECUTE)
        rules.allow(*self.readable, rules=FSAccess.READ_FILE)
        rules.allow(*filter(Path.is_dir, self.readable), rules=FSAccess.READ_DIR)
        rules.apply()
        _filter_calls()

    @property
    def environment(self) -> dict[str, str]:
        """The server's own can hold secrets, and options for clang."""
        return {name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ}

    def seal(self, process: "subprocess.Popen[bytes]", deadline: float) -> None:
        """Call it with the whole input written but not closed. A tool that has taken its input has loaded
        its libraries, and with no descriptor to spare, the kernel refuses an `open` before it reads the path.
        """
        assert process.stdin
        while self.is_sealed and process.poll() is None:
            if not any(fcntl.ioctl(process.stdin, termios.FIONREAD, bytes(4))):
                resource.prlimit(process.pid, resource.RLIMIT_NOFILE, (0, 0))
                return
            if time.monotonic() > deadline:
                raise subprocess.TimeoutExpired(process.args, 0)
            time.sleep(_SECONDS_BETWEEN_LOOKS)


@cache
def why_unavailable() -> str:
    """Empty where this system has all that confinement takes."""
    if sys.platform != "linux":
        return "that takes Linux, with Landlock and seccomp"
    import landlock

    try:
        ctypes.set_errno(0)
        landlock.landlock_abi_version()
    except OSError as error:
        return (
            f"the kernel offers no Landlock ({os.strerror(error.errno or 0)}). It takes Linux 5.13 or later "
            "with `landlock` among its security modules, and a container must allow Landlock's calls"
        )
    try:
        import pyseccomp  # noqa: F401
    except (OSError, RuntimeError):
        return "libseccomp is not installed (Debian's package is libseccomp2)"
    return ""


def own_files(tool: Path) -> Confinement:
    """What it takes to start the tool, as the loader itself reports. Raises OSError if it cannot start."""
    tracing = Confinement((), ()).environment | {"LD_DEBUG": "libs"}
    started = subprocess.run([tool, "--version"], env=tracing, stdin=subprocess.DEVNULL, capture_output=True)
    programs, libraries = [tool], [_LOADER_CACHE] * _LOADER_CACHE.exists()
    for step, name in _LOADED.findall(os.fsdecode(started.stderr)):
        is_program = step == "initialize program" or _LOADER.match(Path(name).name)
        (programs if is_program else libraries).append(Path(name))
    return Confinement(tuple(programs), tuple(libraries))


def _filter_calls() -> None:
    import pyseccomp as seccomp

    # With this error, the C library falls back from a new call, such as clone3, to one that can be checked.
    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))
    for name in _ALLOWED_CALLS:
        calls.add_rule(seccomp.ALLOW, name)
    for name, condition in (
        ("open", seccomp.Arg(1, seccomp.MASKED_EQ, _WRITING, 0)),
        ("openat", seccomp.Arg(2, seccomp.MASKED_EQ, _WRITING, 0)),
        ("clone", seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD)),  # clang's deep recursion
        ("tgkill", seccomp.Arg(0, seccomp.EQ, os.getpid())),  # abort
        ("prlimit64", seccomp.Arg(2, seccomp.EQ, 0)),  # reads a limit, and sets none
        *(
            ("fcntl", seccomp.Arg(1, seccomp.EQ, command))
            for command in (fcntl.F_DUPFD, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL)
        ),
    ):
        calls.add_rule(seccomp.ALLOW, name, condition)
    calls.load()
