"""Reads Clang's dump of the headers' AST, and writes a program that calls each device function in it."""

import re
import sys
from collections.abc import Iterator

# What is not called, and why.
LEFT_OUT = {
    r"__trap|__brkpt|__assert_?fail": "ends the kernel",
    r"free|new|delete|v?printf": "needs a particular pointer",
    r"__nvvm_.*|__builtin_.*": "is part of the compiler",
    r"__pm[0-3]": "reads a performance counter",
    r"cuda(?!GridDependency|TriggerProgrammatic).*": "is dynamic parallelism",
    r".*[cC]luster.*|__nv_memcpy_async_.*": "needs clusters or asynchronous copies",
    r"(tex|surf|__tex|__nv_tex).*": "needs an image",
}

PROLOGUE = """
// Each number is 1, which is also the mask of the one lane. Each pointer leads to zeros.
template <class T> struct Sample { static __device__ T at(void *) { return T(); } };
template <class T> struct Sample<T *> { static __device__ T *at(void *room) { return (T *)room; } };
template <class T> struct Sample<T &> { static __device__ T &at(void *room) { return *(T *)room; } };
template <class T> __device__ T sample(void *room) {
  if constexpr (std::is_arithmetic_v<T>) return 1; else return Sample<T>::at(room);
}
// A result is kept, or the call might be dropped.
struct Keep { void *room; };
template <class T> __device__ void operator,(const T &result, Keep keep) { memcpy(keep.room, &result, sizeof result); }
__device__ void *rooms[2][16];
"""


def declarations(dump: str) -> Iterator[tuple[str, list[str]]]:
    """The name and the parameters' types of each device function of the global namespace."""
    for node in re.split(r"^[|`]-", dump, flags=re.MULTILINE):
        if not node.startswith(("FunctionDecl", "FunctionTemplateDecl", "LinkageSpecDecl")):
            continue
        functions = re.split(r"(?:^|-)FunctionDecl ", node)[1:]
        parameters = re.findall(r"TemplateTypeParmDecl .* index \d+ ?(\S*)", node)
        is_template = node.startswith("FunctionTemplateDecl")
        for function in functions[:1] if is_template else functions:
            head = re.search(r" (operator\S+|\w+) '", function.partition("\n")[0])
            if not head or "CUDADeviceAttr" not in function or "NonTypeTemplateParmDecl" in node:
                continue
            # Its own parameters are its children, and not those of a lambda or a declaration within.
            depth = function.partition("\n")[2].index("-")
            types = re.findall(rf"^.{{{depth}}}-ParmVarDecl [^']*'([^']*)'", function, re.MULTILINE)
            if not is_template:
                yield head[1], types
                continue
            # A template gets integers, and one with several types also a mix.
            names = [name for name in parameters if name]
            for first in ["int", "float"][:max(len(set(names)), 1)]:
                chosen = {name: first if name == names[0] else "int" for name in names}
                yield head[1], [re.sub(r"\w+", lambda word: chosen.get(word[0], word[0]), each) for each in types]


def main() -> None:
    calls = sorted({
        f"{name}({', '.join(f'sample<{each}>(rooms[0])' for each in types)})"
        for name, types in declarations(sys.stdin.read())
        # Newer C++ libraries have overloads for a type that device code lacks.
        if not re.fullmatch("|".join(LEFT_OUT), name) and "__float128" not in types})
    print(*(f"#include <{header}>" for header in sys.argv[1:]), PROLOGUE, sep="\n")
    # One at a time, so that a failure names its line and no call feeds another.
    print("__global__ void call(int which) {\n  memset(rooms, 0, sizeof rooms);\n  switch (which) {")
    for index, call in enumerate(calls):
        print(f"  case {index}: {call}, Keep{{rooms[1]}}; break;")
    print(f"""  }}
}}
int main() {{
  int called = 0;
  for (; called < {len(calls)}; ++called) {{
    call<<<1, 1>>>(called);
    if (cudaDeviceSynchronize()) return printf("call %d failed\\n", called);
  }}
  printf("called %d\\n", called);
}}""")


main()
