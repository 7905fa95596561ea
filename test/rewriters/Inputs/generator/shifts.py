"""Shifts whose count can reach the width of the value."""

from random import Random

from .draft import Draft
from .surroundings import DIVERGENT, surround
from .text import block, either, lines


def _count(draft: Draft, word: str) -> str:
    return draft.pick(f"32 - ({word} & 31)", f"{word} & 63", f"{word} % {draft.pick('33', '40', '48')}",
                      f"{word} % 32 + 1")


def _statement(draft: Draft) -> str:
    count = _count(draft, draft.pick("in[i]", "acc")) if draft.chance(0.75) else draft.pick("32 - lane", "lane + 1")
    form = draft.pick("plain", "plain", "assign", "signed", "low bits", "two words", "wide", "macro")
    if form == "macro":
        draft.declare("#define TOP_$(word, bits) ((word) >> (32 - (bits)))")
        return "acc += TOP_$(acc, in[i] & 31);"
    if form == "two words":
        skip = draft.fresh("skip")
        return lines(f"const unsigned {skip} = acc % 32;", f"acc += (in[i] >> {skip}) | (in[i + 1] << (32 - {skip}));")
    return {"plain": f"acc += in[i] {draft.pick('<<', '>>')} ({count});",
            "assign": f"acc {draft.pick('<<=', '>>=')} {count};\nacc += in[i];",
            "signed": f"acc ^= (int)in[i] >> ({count});",
            "low bits": "acc += in[i] & ((1u << (lane + 1)) - 1);",
            "wide": "acc += (unsigned)((acc * 0x100000001ull) >> (64 - (in[i] & 63)));"}[form]


def device_only(rng: Random) -> Draft:
    draft = Draft(rng, 1)
    surround(draft, lambda _: _statement(draft), DIVERGENT)
    return draft


def _function(draft: Draft, signature: str, body: str, call: str, on_host: bool, on_device: bool = True) -> Draft:
    """In the call, {0} is a word of input and {1} a thread's number."""
    qualifiers = "__host__ __device__" if on_host else "__device__"
    draft.declare(block(f"{draft.pick('', 'inline ', 'static ')}{qualifiers} {signature}", body))
    surround(draft, lambda _: f"acc += {call.format('in[i]', 't') if on_device else 'in[i]'};", DIVERGENT)
    if on_host:
        result = call.format("data[j]", "j")
        draft.host.after_launch.append(f"for (int j = 0; j < 64; ++j) hash = hash * 31 + {result};")
    return draft


def both_sides(rng: Random) -> Draft:
    """The host is meant to get what the GPU gets."""
    draft = Draft(rng, 1)
    operator, count = draft.pick("<<", ">>"), _count(draft, "key")
    faulty = draft.pick(f"return word {operator} ({count});", f"word {operator}= {count};\nreturn word;")
    return _function(draft, "unsigned shifted_$(unsigned word, unsigned key)",
                     either(faulty, f"return ({count}) < 32 ? word {operator} ({count}) : 0;"),
                     draft.pick("shifted_$({0}, {1})", "shifted_$({0}, {0} / 8)"), True)


def rotation(rng: Random) -> Draft:
    draft = Draft(rng, 1)
    word_type, width = rng.choice([("unsigned", 32), ("unsigned", 32), ("unsigned long long", 64)])
    there, back = rng.sample(["<<", ">>"], 2)
    halves = rng.sample([f"(word {there} by)", f"(word {back} ({width} - by))"], 2)
    by = draft.pick(f"{{1}} % {width}", f"{{0}} & {width - 1}", "{1}")
    return _function(draft, f"{word_type} rotate_$({word_type} word, unsigned by)",
                     either(f"return {' | '.join(halves)};",
                            f"return word {there} by % {width} | word {back} (0u - by) % {width};"),
                     f"rotate_$({{0}} * 0x10003ull, {by}) % 1000003", draft.chance(0.6))


def narrow_mask(rng: Random) -> Draft:
    draft = Draft(rng, 1)
    one = either(draft.pick("1u", "1"), "1ull")
    body = draft.pick(f"return (key >> {rng.randint(1, 8)}) & (({one} << bits) - 1);", f"return key & ({one} << bits);")
    return _function(draft, "unsigned long long field_$(unsigned long long key, int bits)", body,
                     f"field_$({{0}} * 0x9e3779b97f4a7c15ull, {draft.pick('{0} % 48', '{1} % 40')}) % 1000003",
                     draft.chance(0.5))


def host_only_result(rng: Random) -> Draft:
    """Only the host calls the function, and it counts on x86 to wrap the count."""
    draft = Draft(rng, 1)
    return _function(draft, "unsigned bitOf_$(unsigned word, unsigned key)",
                     f"return word {draft.pick('<<', '>>')} (key & {either('63', '31')});", "bitOf_$({0}, {0} / 8)",
                     on_host=True, on_device=False)
