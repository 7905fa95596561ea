#!/usr/bin/env python3
"""Prints a program whose kernels each repeat a fault many times. It says "ok" if they compute what the host does."""

# In each step, the threads for which `active` holds take `v * 3` plus the `v` of their `partner`.
IN_LANES, IN_PART = "t % 32 <= @ % 31", "t < 128 + @ % 64 * 2"
SHUFFLE = "v = v * 3 + __shfl_sync(0xffffffff, v, 0);"


def shuffle(code):
    return code, IN_LANES, "t / 32 * 32"


def exchange(partner, end="\n__syncthreads();"):
    return f"tile[t] = v;\nv = v * 3 + tile[{partner}];{end}", "true", partner


def update(partner):
    return (f"tile[t] = v;\n__syncthreads();\ntile[t] = tile[t] * 3 + tile[{partner}];\nv = tile[t];\n__syncthreads();",
            "true", partner)


MASKLESS = shuffle(f"if ({IN_LANES})\n  v = v * 3 + __shfl(v, 0);")
MASKED = shuffle(f"if ({IN_LANES})\n  {SHUFFLE}")
ONE_LINE = shuffle(f"if (t < 256) if (t % 32 > @ % 31) {{}} else {SHUFFLE}")
LOADED = shuffle(f"if (t % 32 == 0 || lanes[t % 32] <= @ % 31)\n  {SHUFFLE}")
BRANCH = f"if ({IN_PART}) {{\n  tile[t] = v;\n  v = v * 3 + tile[t / 2];\n}}\n__syncthreads();", IN_PART, "t / 2"

# The name, the number of steps, the kinds of step in turn, and whether a loop repeats them in some threads.
KERNELS = [
    ("maskless", 300, [MASKLESS], False),
    ("masks", 100, [MASKED, ONE_LINE, LOADED], False),
    ("masksInLoop", 20, [MASKED, ONE_LINE], True),
    ("warps", 100, [exchange("t ^ 64"), update("t ^ 128"), BRANCH], False),
    ("noBarrier", 50, [exchange("t ^ 64", end="")], False),
    ("lanesOfWarps", 100, [exchange("t ^ 1"), update("t ^ 2")], False),
    ("mixed", 100, [update("t ^ 1"), update("t ^ 64"), MASKED, BRANCH], False),
]

print("""\
#include <stdio.h>
#include <string.h>
__managed__ unsigned results[256];
__managed__ int lanes[32];""")
for name, count, kinds, loops in KERNELS:
    body = "\n".join(kinds[number % len(kinds)][0].replace("@", str(number)) for number in range(count))
    if loops:
        body = "for (int i = t; i < 300; i += 256) {\n  " + body.replace("\n", "\n  ") + "\n}"
    body = body.replace("\n", "\n  ")
    cases = "\n".join(f"      if (n % {len(kinds)} == {index} && ({active.replace('@', 'n')})) from = {partner};"
                      for index, (_, active, partner) in enumerate(kinds))
    print(f"""\
__global__ void {name}() {{
  __shared__ unsigned tile[256];
  const int t = threadIdx.x;
  unsigned v = t;
  {body}
  results[t] = v;
}}
bool {name}IsRight() {{
  {name}<<<1, 256>>>();
  if (cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess)
    return false;
  unsigned v[256], old[256];
  for (int t = 0; t < 256; ++t)
    v[t] = t;
  for (int pass = 0; pass < {(1 + loops) * count}; ++pass) {{
    const int n = pass % {count};
    memcpy(old, v, sizeof v);
    for (int t = 0; t < (pass < {count} ? 256 : 44); ++t) {{
      int from = -1;
{cases}
      if (from >= 0)
        v[t] = old[t] * 3 + old[from];
    }}
  }}
  return memcmp(v, results, sizeof v) == 0;
}}""")
print(f"""\
int main() {{
  for (int lane = 0; lane < 32; ++lane)
    lanes[lane] = lane;
  puts({" && ".join(f"{name}IsRight()" for name, *_ in KERNELS)} ? "ok" : "wrong");
}}""")
