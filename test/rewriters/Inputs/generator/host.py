"""The host side: `main` fills the input, launches each kernel and prints a hash of the results."""

from .draft import Draft
from .text import block, lines

WORDS = 1024
_REPORT = 'std::fprintf(stderr, "%s\\n", cudaGetErrorName(status)); std::exit(2);'
_CHECKERS = {
    "macro": "#define CHECK_$(call) do { cudaError_t status = (call); \\\n"
             f"if (status != cudaSuccess) {{ {_REPORT} }} }} while (0)",
    "function": lines(block("static void stopOnError_$(cudaError_t status)",
                            f"if (status != cudaSuccess) {{ {_REPORT} }}"),
                      "#define CHECK_$(call) stopOnError_$(call)"),
    "none": "",
}


def checked(draft: Draft, call: str) -> str:
    return f"if ({call} != cudaSuccess) std::exit(2);" if draft.host.check_style == "none" else f"CHECK_$({call});"


def _step(draft: Draft, name: str, call: str) -> str:
    return f"{call};" if name in draft.host.unchecked else checked(draft, call)


def launch_of(draft: Draft, kernel: str) -> str:
    launch = draft.launch
    dynamic = f", {launch.size()} * sizeof(unsigned)" if "pool_$" in lines(*draft.declarations) else ""
    return f"{kernel}<<<{launch.blocks}, {launch.block()}{dynamic}>>>(in, out, work, n, rounds);"


def _main(draft: Draft) -> str:
    launch_check = "" if "launch" in draft.host.unchecked else checked(draft, "cudaGetLastError()")
    return block(
        "int main(int argc, char **argv)",
        draft.launch.host_variables(),
        f"static unsigned data[{WORDS}], results[2][{WORDS}];",
        f"unsigned hash = 0, state = {draft.rng.getrandbits(24)};",
        block("for (unsigned &word : data)", "state = state * 1664525u + 1013904223u;", "word = state ^ state >> 15;"),
        "unsigned *in, *out, *work;",
        *(_step(draft, "allocate", f"cudaMalloc(&{buffer}, sizeof data)") for buffer in ("in", "out", "work")),
        _step(draft, "upload", "cudaMemcpy(in, data, sizeof data, cudaMemcpyHostToDevice)"),
        _step(draft, "upload", "cudaMemcpy(work, data, sizeof data, cudaMemcpyHostToDevice)"),
        _step(draft, "clear", "cudaMemset(out, 0, sizeof data)"),
        *(lines(launch_of(draft, kernel), launch_check) for kernel in draft.kernels),
        *draft.host.after_launch,
        _step(draft, "download", "cudaMemcpy(results[0], out, sizeof data, cudaMemcpyDeviceToHost)"),
        _step(draft, "download", "cudaMemcpy(results[1], work, sizeof data, cudaMemcpyDeviceToHost)"),
        _step(draft, "free", "cudaFree(in)"),
        block("for (const auto &buffer : results)",
              "for (unsigned word : buffer) hash = (hash ^ hash >> 13) * 1000003u + word;"),
        'std::printf("%08x\\n", hash);',
        "return 0;")


def whole_program(draft: Draft) -> str:
    return lines(*(f"#include <{header}>" for header in draft.includes), _CHECKERS[draft.host.check_style],
                 draft.launch.declarations(), *draft.declarations, _main(draft))
