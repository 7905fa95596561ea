"""Writes one file for each stated limit, each beyond it."""
from pathlib import Path


def kernel(name: str, body: str, before: str = "") -> None:
    Path(f"{name}.cu").write_text(f"{before}\n__global__ void {name}(int *a, int n) {{\n{body}\n}}\n")


kernel("branches", " else ".join(f"if (n == {i}) a[threadIdx.x] = {i};\n" for i in range(1100)))
kernel("sum", "a[threadIdx.x] = n" + " + n" * 5000 + ";")
kernel("brackets", "{" * 2050 + "}" * 2050)
kernel("calls", "a[threadIdx.x] = f60(n);", "__device__ int f0(int n) { return n; }\n"
       + "".join(f"__device__ int f{i + 1}(int n) {{ return f{i}(n); }}\n" for i in range(60)))
kernel("rounds", "for (int i = 0; i < 1000000; ++i)\n" * 3 + "++a[threadIdx.x];")
kernel("loops", "for (int i = 0; i < 1000000; ++i)\n" * 40 + "++a[threadIdx.x];")
kernel("includes", "", '#include "cycle.h"')
Path("cycle.h").write_text('#include "cycle.h"\n')
with open("huge.cu", "w") as huge:
    huge.truncate(257 << 20)
