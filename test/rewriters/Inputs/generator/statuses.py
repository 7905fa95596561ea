"""Statuses and launches that nothing checks. No call that matters fails, so a repair must change no result."""

from random import Random

from .draft import Draft
from .host import checked, launch_of
from .surroundings import Scope, private_work
from .text import block, lines


def _draft(rng: Random) -> Draft:
    draft = Draft(rng, 1)
    draft.host.check_style = draft.pick("macro", "macro", "function", "none")
    if draft.chance(0.2):
        # The build empties this macro, so it must not be given a call that does work.
        draft.declare("#if RELEASE_$\n#define DEBUG_CHECK_$(call)\n#else\n"
                      "#define DEBUG_CHECK_$(call) do { if ((call) != cudaSuccess) std::abort(); } while (0)\n#endif")
        draft.defines.append(("RELEASE_$", 1))
    draft.add_kernel(lines(private_work(draft, Scope()), "acc += work[i];"), False)
    return draft


def _dropped_in_context(draft: Draft) -> str:
    fill = f"cudaMemset(work + {draft.odd()}, {draft.odd()}, 64)"
    copy = f"cudaMemcpy(work, in + {draft.odd()}, 128, cudaMemcpyDeviceToDevice)"
    form = draft.pick("arms", "loop", "parentheses", "switch", "lambda", "function", "destructor")
    if form == "function":
        name, variable = draft.fresh("fetch") + "_$", draft.pick("word", "status", "error", "result")
        draft.declare(block(f"static unsigned {name}(const unsigned *from)", f"unsigned {variable} = 0;",
                            f"cudaMemcpy(&{variable}, from, sizeof {variable}, cudaMemcpyDeviceToHost);",
                            f"return {variable};"))
        return f"hash += {name}(in + {draft.odd()});"
    if form == "destructor":
        draft.declare(block("struct Buffer_$", "void *memory = nullptr;", "~Buffer_$() { cudaFree(memory); }") + ";")
        return block("", "Buffer_$ spare;", "cudaMalloc(&spare.memory, 256);")
    return {"arms": f"if (rounds % 2) {fill};\nelse {copy};",
            "loop": "for (int j = 0; j < rounds; ++j) cudaMemset(work + 4 * j, j, 16);",
            "parentheses": f"({copy});",
            "switch": block("switch (rounds % 2)", f"case 0: {fill}; break;", f"default: {copy};"),
            "lambda": f"[&] {{ {fill}; }}();"}[form]


def dropped_status(rng: Random) -> Draft:
    draft = _draft(rng)
    draft.host.unchecked = set(rng.sample(["allocate", "upload", "clear", "download", "free"], rng.randint(1, 2)))
    draft.host.after_launch += [_dropped_in_context(draft) for _ in range(rng.randint(0, 2))]
    return draft


def unchecked_launch(rng: Random) -> Draft:
    draft = _draft(rng)
    draft.host.unchecked = {"launch"}
    again = launch_of(draft, draft.kernels[0])
    draft.host.after_launch += [
        draft.pick("", f"for (int j = 0; j < rounds; ++j) {again}", f"if (rounds % 2) {again}\nelse hash = 1;"),
        draft.pick("", checked(draft, "cudaDeviceSynchronize()"))]
    return draft


def expected_failure(rng: Random) -> Draft:
    """The call may fail, and the program copes without reading its status."""
    draft = _draft(rng)
    draft.host.after_launch.append(draft.pick(
        lines("void *pool = nullptr;",
              draft.under(f"for (size_t bytes = size_t(1) << 44; !pool; bytes >>= {rng.randint(20, 30)})",
                          "cudaMalloc(&pool, bytes);")),
        lines("void *pool = nullptr;", "cudaMalloc(&pool, size_t(1) << 44);",
              block("if (!pool)", checked(draft, "cudaMalloc(&pool, 256)"))),
        lines("int warp = 0;", "cudaDeviceGetAttribute(&warp, cudaDevAttrWarpSize, 99);",
              "if (warp == 0) warp = 32;", "hash += warp;")))
    return draft
