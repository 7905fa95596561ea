"""What the generator hands to the judge."""

from dataclasses import dataclass

Arguments = tuple[str, ...]


@dataclass(frozen=True)
class Program:
    seed: int
    kind: str
    needs_unsafe: bool
    source: str
    # Gives the intended output in lockstep: a correct twin, or the source itself.
    reference: str
    # The detector that the reference sets off because it is the source itself.
    tolerated: str | None
    # Macros that the build sets and `fix` is not told about.
    defines: tuple[tuple[str, int], ...]
    argument_sets: tuple[Arguments, ...]

    @property
    def name(self) -> str:
        return f"p{self.seed}"

    @property
    def flags(self) -> list[str]:
        return [f"-D{macro}={value}" for macro, value in self.defines]
