"""Prints where `check` and the emulator disagree, and says whether they agree well enough."""

from collections import Counter

from .batch import Result


def _share(part: int, whole: int) -> str:
    return f"{part} of {whole}" + (f" ({100 * part / whole:.1f}%)" if whole else "")


def _list(title: str, results: list[Result], messages) -> None:
    for result in results:
        print(f"{title}: {result.kernel}")
        for message in messages(result):
            print(f"    {message}")


def _kinds(results: list[Result]) -> Counter:
    return Counter(result.kernel.mutation.kind if result.kernel.mutation else "not mutated" for result in results)


def summarise(results: list[Result], least_percent: float) -> bool:
    faulty = [result for result in results if result.seen]
    correct = [result for result in results if not result.seen]
    unsound = [result for result in faulty if result.proved and result.breaks_proof]
    refuted = [result for result in results if result.refuted]
    missed = [result for result in faulty if not result.reported]
    invalid = [result for result in results if result.invalid]
    _list("proved but faulty", unsound, lambda result: result.seen.values())
    _list("refuted", refuted, lambda result: result.refuted)
    _list("missed", missed, lambda result: result.seen.values())
    _list("invalid", invalid, lambda result: [result.invalid])
    for kind, count in _kinds(missed).most_common():
        print(f"missed in {kind}: {count} of {_kinds(faulty)[kind]}")
    found = len(faulty) - len(missed)
    print(f"{len(results)} kernels: {len(faulty)} faulty, {len(correct)} correct")
    print(f"{len(unsound)} proved but faulty, {len(refuted)} refuted, {len(missed)} missed, {len(invalid)} invalid")
    print(f"correct kernels proved: {_share(sum(result.proved for result in correct), len(correct))}")
    print(f"faulty kernels found: {_share(found, len(faulty))}; {least_percent:g}% wanted")
    return not unsound and not refuted and 100 * found >= least_percent * len(faulty)
