"""Runs a command for a bounded time."""

import os
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Outcome:
    # None if the time ran out.
    status: int | None
    output: str
    errors: str

    def complaint(self) -> str:
        if self.status is None:
            return "timed out"
        reported = self.errors.splitlines()
        return next((line for line in reported if "error" in line or "warning" in line),
                    reported[0] if reported else f"status {self.status}")


def run(command: list[str], folder: Path, seconds: float, variables: dict[str, str] | None = None) -> Outcome:
    # In a group of its own, so that a compiler's or warptidy's workers end with it.
    with subprocess.Popen(command, cwd=folder, env={**os.environ, **(variables or {})}, stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, errors="replace",
                          start_new_session=True) as process:
        try:
            output, errors = process.communicate(timeout=seconds)
        except subprocess.TimeoutExpired:
            return Outcome(None, "", "")
        finally:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
        return Outcome(process.returncode, output, errors)
