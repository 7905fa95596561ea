"""Runs a command on a terminal, or interrupts it once a worker reads the pipe `never`."""
import os
import pty
import signal
import subprocess
import sys


def interrupt(command: list[str], number: int, whole_group: bool) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    run = subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True)
    with open("never", "w"):
        (os.killpg if whole_group else os.kill)(run.pid, number)
        # The output ends only when the last worker has gone.
        run.communicate(timeout=300)
    assert run.returncode == -number, run.returncode


mode, *words = sys.argv[1:]
if mode == "terminal":
    pty.spawn(words)
else:
    interrupt(words, signal.SIGINT if mode == "ctrl-c" else signal.SIGKILL, whole_group=mode == "ctrl-c")
