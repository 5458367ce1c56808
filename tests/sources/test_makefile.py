"""What make would run. Nothing is run."""

import os
import subprocess
from pathlib import Path

import pytest

MAKEFILE = Path(__file__).parents[2] / "Makefile"
SETTINGS = ("PYTHON", "LLVM", "TARGET", "MANUALS", "HOST", "PORT", "BENCH")


@pytest.fixture
def commands(tmp_path):
    def run(*arguments, **environment):
        command = ["make", "--dry-run", "--file", MAKEFILE, "run", "bench", *arguments]
        env = {"PATH": os.environ["PATH"], **environment}
        return subprocess.run(
            command, cwd=tmp_path, env=env, capture_output=True, text=True, check=True
        ).stdout

    (tmp_path / "pyproject.toml").touch()
    return run


@pytest.mark.parametrize("flags", [(), ("--environment-overrides",)])
def test_the_environment_sets_nothing(commands, flags):
    assert "webref run  --target AMDGPU  --host 127.0.0.1 --port 8000" in commands()
    assert commands(*flags, **dict.fromkeys(SETTINGS, "exported")) == commands()


def test_the_command_line_sets_everything(commands):
    printed = commands(*(f"{name}=given-{name}" for name in SETTINGS), HOST="exported")
    assert [name for name in SETTINGS if f"given-{name}" not in printed] == []
