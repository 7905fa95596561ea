"""missing_words.py (man PAGE | COMPLETER...): fails if that lacks a command or an option of warptidy's help."""

import re
import subprocess
import sys
from pathlib import Path


def output(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def offered(*words: str) -> list[str]:
    if sys.argv[1] != "man":
        return output(*sys.argv[1:], *words).split()
    page = Path(sys.argv[2]).read_text().replace("\\-", "-")
    # Only the head of a paragraph describes a word.
    return re.findall(r"[-\w]+", " ".join(re.findall(r"^\.T[PQ]\n\.\w+ (.*)", page, re.MULTILINE)))


commands = re.findall(r"^ +(\w+) +- ", output("warptidy", "--help"), re.MULTILINE)
missing = set(commands) - set(offered(""))
options = 0
for command in commands:
    # `devices` has neither options nor help.
    usage = "" if command == "devices" else output("warptidy", command, "--help")
    wanted = re.findall(r"^ +(--?\w[-\w]*)", usage, re.MULTILINE)
    missing |= {f"{command} {option}" for option in set(wanted) - set(offered(command, "-"))}
    options += len(wanted)
assert len(commands) > 5 and options > 30, "the help was not understood"
sys.exit(f"missing: {', '.join(sorted(missing))}" if missing else 0)
