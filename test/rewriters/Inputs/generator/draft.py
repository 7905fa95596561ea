"""A program while it is being composed.

Kernel code may use these names, and those it uses are declared for it: the buffers `in`, `out` and `work`; the
parameters `n` and `rounds`; `threads`, `t`, `lane` and the global index `i`; the thread's running result `acc`; and the
shared arrays `cell` and `place`, which hold a written element for each thread.
"""

from dataclasses import dataclass, field
from random import Random

from .launch import ANY_SIZE, MOST_THREADS, Launch
from .text import BARRIER, block, lines, mentions

KERNEL_PARAMETERS = "const unsigned *in, unsigned *out, unsigned *work, int n, int rounds"


@dataclass
class HostPlan:
    """What a family of faults wants of `main`."""

    check_style: str
    unchecked: set[str] = field(default_factory=set)
    # These may fold values into `hash`, and read the input as `data`.
    after_launch: list[str] = field(default_factory=list)


class Draft:
    """Threads act in aligned groups of `group` lanes, which no guard or loop of the surroundings parts."""

    def __init__(self, rng: Random, group: int, sizes: tuple[int, ...] = ANY_SIZE, volatile: bool = False) -> None:
        self.rng = rng
        self.group = group
        self.launch = Launch(rng, group, sizes)
        self.cell_type = "volatile unsigned" if volatile else "unsigned"
        self.host = HostPlan(rng.choice(["macro", "macro", "function"]))
        self.includes = ["cstdio", "cstdlib"]
        self.declarations: list[str] = []
        self.kernels: list[str] = []
        self.defines = list(self.launch.defines())
        self.conditions: set[str] = set()
        self._uses: dict[str, int] = {}

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def pick(self, *options: str) -> str:
        return self.rng.choice(options)

    def odd(self) -> int:
        return self.rng.randrange(3, 20, 2)

    def fresh(self, stem: str) -> str:
        self._uses[stem] = self._uses.get(stem, 0) + 1
        return stem if self._uses[stem] == 1 else f"{stem}{self._uses[stem]}"

    def declare(self, declaration: str) -> None:
        if declaration not in self.declarations:
            self.declarations.append(declaration)

    def under(self, head: str, body: str) -> str:
        """A lone statement often goes without braces, which a repair must then add."""
        lone = body.count(";") == 1 and "\n" not in body and not body.startswith(("if", "const"))
        return f"{head} {body}" if lone and self.chance(0.6) else block(head, body)

    def add_kernel(self, body: str, barrier_at_end: bool) -> None:
        """Without a last barrier, a thread's result holds no cell but its own."""
        if barrier_at_end:
            shown = self.pick("cell[t]", "cell[threads - 1 - t]") + (" + place[t]" if mentions(body, "place") else "")
            body = lines(body, BARRIER, f"out[i] += acc * 3 + {shown};")
        else:
            body = lines(body, "out[i] += acc * 3 + cell[t];" if mentions(body, "cell") else "out[i] += acc;")
        name = self.fresh("kernel") + "_$"
        self.kernels.append(name)
        self.declare(block(f"__global__ void {name}({KERNEL_PARAMETERS})", self._prologue(body), body))

    def _prologue(self, body: str) -> str:
        flat = not self.launch.two_dimensional
        spelled = self.launch.shape_from != "arguments" and self.chance(0.6)
        size = self.launch.size() if spelled else "blockDim.x" if flat else "blockDim.x * blockDim.y"
        arrays = [name for name in ("cell", "place") if mentions(body, name)]
        return lines(
            *(self._shared_array(name, size if spelled else str(MOST_THREADS)) for name in arrays),
            f"const int threads = {size};",
            f"const int t = {'threadIdx.x' if flat else 'threadIdx.y * blockDim.x + threadIdx.x'};",
            f"const int lane = {self.pick('t % 32', 't & 31')};" if mentions(body, "lane") else "",
            "const int i = blockIdx.x * threads + t;",
            "unsigned acc = in[i];",
            *({"cell": f"cell[t] = acc * {self.odd()};", "place": "place[t] = t;"}[name] for name in arrays),
            BARRIER if arrays else "")

    def _shared_array(self, name: str, extent: str) -> str:
        if name == "cell" and self.chance(0.25):
            return f"extern __shared__ unsigned pool_$[];\n{self.cell_type} *cell = pool_$;"
        return f"__shared__ {self.cell_type} {name}[{extent}];"
