"""Source text that holds a faulty program and its correct twin at once."""

import re

BARRIER = "__syncthreads();"
_CHOICE = re.compile("\x01(.*?)\x02(.*?)\x03", re.DOTALL)


def either(faulty: str, correct: str) -> str:
    """Text that differs between the program and its twin. It cannot be nested."""
    return f"\x01{faulty}\x02{correct}\x03"


def lines(*parts: str) -> str:
    return "\n".join(part for part in parts if part)


def block(head: str, *body: str) -> str:
    return lines(f"{head} {{".lstrip(), *body, "}")


def mentions(code: str, name: str) -> bool:
    return re.search(rf"(?<![\w.]){name}\b", code) is not None


def render(code: str, seed: int, twin: bool) -> str:
    """Takes one side of each choice, and indents. A `$` becomes the seed, so no two programs share a name."""
    chosen = _CHOICE.sub(r"\2" if twin else r"\1", code).replace("$", str(seed))
    depth, indented = 0, []
    for line in filter(None, map(str.strip, chosen.splitlines())):
        indented.append(line if line.startswith("#") else "  " * (depth - line.startswith("}")) + line)
        depth += line.count("{") - line.count("}")
    return "\n".join(indented) + "\n"
