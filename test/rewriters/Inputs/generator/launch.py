"""Block shapes and sizes, and how much of them the source gives away."""

from dataclasses import dataclass
from random import Random

from .program import Arguments
from .text import lines

WARP = 32
MOST_THREADS = 256
ANY_SIZE = (40, 48, 64, 72, 80, 96, 104, 112, 128, 160, 176, 192, 256)
POWERS_OF_TWO = (64, 128, 256)


@dataclass(frozen=True)
class Run:
    width: int
    height: int
    n: int
    rounds: int

    @property
    def threads(self) -> int:
        return self.width * self.height


class Launch:
    """Every block has more than one warp. Its size, and the live count `n`, are multiples of `group`."""

    def __init__(self, rng: Random, group: int, sizes: tuple[int, ...]) -> None:
        self.blocks = rng.choice([1, 1, 2, 3])
        self.two_dimensional = rng.random() < 0.25
        self.shape_from = rng.choices(["literal", "constant", "arguments", "macro"], [2, 1, 4, 2])[0]
        self.counts_from_arguments = self.shape_from in ("arguments", "macro") or rng.random() < 0.6
        fitting = [size for size in sizes if size % group == 0]
        # The default is a round size, as in real code; the awkward ones come from outside.
        default = self._shape(rng, fitting if self.shape_from in ("literal", "constant") else list(POWERS_OF_TWO))
        self.default_shape = default
        shapes = [default] * (3 if self.counts_from_arguments else 1)
        if self.shape_from == "arguments":
            shapes[1:] = [self._shape(rng, fitting) for _ in shapes[1:]]
        elif self.shape_from == "macro":
            shapes = [self._shape(rng, fitting)] * len(shapes)
        rounds = [rng.randint(2, 4), rng.randint(5, 9), rng.choice([1, 12, 21])]
        self.runs = [Run(width, height, group * rng.randint(max(1, 8 // group), width * height // group - 1), count)
                     for (width, height), count in zip(shapes, rounds)]

    def _shape(self, rng: Random, sizes: list[int]) -> tuple[int, int]:
        size = rng.choice(sizes)
        width = rng.choice([w for w in (8, 16, 32) if size % w == 0]) if self.two_dimensional else size
        return width, size // width

    def _extents(self, shape: tuple[int, int]) -> list[tuple[str, int]]:
        return list(zip(["width", "height"] if self.two_dimensional else ["width"], shape))

    def _variables(self, run: Run) -> list[tuple[str, int]]:
        shape = self._extents((run.width, run.height)) if self.shape_from == "arguments" else []
        return shape + ([("n", run.n), ("rounds", run.rounds)] if self.counts_from_arguments else [])

    def argument_sets(self) -> tuple[Arguments, ...]:
        return ((), *(tuple(str(value) for _, value in self._variables(run)) for run in self.runs[1:]))

    def defines(self) -> tuple[tuple[str, int], ...]:
        built = self._extents((self.runs[0].width, self.runs[0].height))
        return tuple((f"{name.upper()}_$", value) for name, value in built if self.shape_from == "macro")

    def declarations(self) -> str:
        form = {"macro": "#ifndef {0}_$\n#define {0}_$ {1}\n#endif", "constant": "constexpr int {0}_$ = {1};"}
        return lines(*(form.get(self.shape_from, "").format(name.upper(), value)
                       for name, value in self._extents(self.default_shape)))

    def _spelled_extents(self) -> list[str]:
        return [{"literal": str(value), "arguments": name}.get(self.shape_from, f"{name.upper()}_$")
                for name, value in self._extents(self.default_shape)]

    def block(self) -> str:
        extents = self._spelled_extents()
        return f"dim3({', '.join(extents)})" if self.two_dimensional else extents[0]

    def size(self) -> str:
        return " * ".join(self._spelled_extents())

    def host_variables(self) -> str:
        first = self.runs[0]
        return lines(*(f"const int {name} = argc > {place} ? std::atoi(argv[{place}]) : {value};"
                       for place, (name, value) in enumerate(self._variables(first), 1)),
                     "" if self.counts_from_arguments else f"const int n = {first.n}, rounds = {first.rounds};")
