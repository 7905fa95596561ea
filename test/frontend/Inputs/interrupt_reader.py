"""interrupt_reader.py FIFO COMMAND...: presses Ctrl-C once the command has opened the FIFO to read it."""

import os
import signal
import subprocess
import sys

signal.signal(signal.SIGINT, signal.SIG_DFL)
with subprocess.Popen(sys.argv[2:], stdout=subprocess.PIPE, start_new_session=True) as process, open(sys.argv[1], "w"):
    os.killpg(process.pid, signal.SIGINT)
    # Workers hold the pipe too, so this waits for them all.
    process.communicate()
sys.exit(process.returncode == 0)
