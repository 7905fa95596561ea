"""The CUDA code that the benchmark writes for itself."""

from dataclasses import dataclass
from pathlib import Path

LIBRARY_USERS = {
    "Thrust": """\
#include <thrust/device_vector.h>
#include <thrust/sort.h>
__global__ void fill(int *out) { out[threadIdx.x] = 256 - threadIdx.x; }
int main() {
  thrust::device_vector<int> numbers(256);
  fill<<<1, 256>>>(thrust::raw_pointer_cast(numbers.data()));
  thrust::sort(numbers.begin(), numbers.end());
  return cudaGetLastError();
}
""",
    "CUB": """\
#include <cub/cub.cuh>
__global__ void total(const int *in, int *out) {
  using Reduce = cub::BlockReduce<int, 128>;
  __shared__ Reduce::TempStorage scratch;
  const int sum = Reduce(scratch).Sum(in[threadIdx.x]);
  if (threadIdx.x == 0)
    *out = sum;
}
""",
}


def launcher(name: str) -> str:
    return f"""\
cudaError_t run_{name}(const float *in, float *out) {{
  {name}<<<64, 256>>>(in, out);
  return cudaGetLastError();
}}
"""


def reduction(number: int) -> str:
    """Every fifth lacks a barrier, so that findings and their repairs are part of the cost."""
    return f"""\
__global__ void sum{number}(const float *in, float *out) {{
  __shared__ float part[256];
  const int t = threadIdx.x;
  part[t] = in[blockIdx.x * 256 + t];
  {"__syncthreads();" if number % 5 else ""}
  for (int step = 128; step > 0; step /= 2) {{
    if (t < step)
      part[t] += part[t + step];
    __syncthreads();
  }}
  if (t == 0)
    out[blockIdx.x] = part[0];
}}
""" + launcher(f"sum{number}")


def many_files(folder: Path, count: int) -> None:
    for number in range(count):
        (folder / f"sum{number}.cu").write_text(reduction(number))


def many_kernels(folder: Path, count: int) -> None:
    (folder / "sums.cu").write_text("".join(map(reduction, range(count))))


def long_kernel(folder: Path, stages: int) -> None:
    body = "".join(f"""\
  tile[t] = in[{stage} * 256 + t];
  __syncthreads();
  if (t < {stage % 255 + 1})
    out[{stage} * 256 + t] += tile[(t + {stage + 1}) % 256];
  __syncthreads();
""" for stage in range(stages))
    (folder / "stages.cu").write_text(f"""\
__global__ void stages(const float *in, float *out) {{
  __shared__ float tile[256];
  const int t = threadIdx.x;
{body}}}
""" + launcher("stages"))


@dataclass(frozen=True)
class Crowd:
    """One function that repeats a fault. In `step`, `@` stands for the number of the repetition."""

    frame: str
    step: str
    # The checks that report it, and how many findings they have for each step; 0 if one stands for all steps.
    checks: tuple[str, ...]
    findings: int = 1

    def write(self, folder: Path, steps: int) -> None:
        body = "".join(f"  {line}\n" for step in range(steps) for line in self.step.replace("@", str(step)).split("\n"))
        (folder / "crowd.cu").write_text(self.frame.replace("BODY\n", body))


HOST = """\
__global__ void bump(float *data) { data[threadIdx.x] += 1; }
int main(int argc, char **) {
  static float host[256];
  float *data;
  cudaStream_t stream;
  cudaError_t status;
  if (cudaMalloc(&data, 1024) != cudaSuccess || cudaStreamCreate(&stream) != cudaSuccess)
    return 1;
BODY
  return cudaDeviceSynchronize();
}
"""
CLEAR = "cudaMemset(data, @, 1024);"
LAUNCH = "bump<<<1, 256, 0, stream>>>(data);"
RESULTS, LAUNCHES = ("cuda-unchecked-result",), ("cuda-unchecked-launch",)

UNCHECKED_CALLS = {
    "dropped statuses": Crowd(HOST, CLEAR, RESULTS),
    "statuses in one variable": Crowd(HOST, f"status = {CLEAR}", RESULTS),
    "statuses in a variable each": Crowd(HOST, f"cudaError_t status@ = {CLEAR}", RESULTS),
    "statuses in branches": Crowd(HOST, f"if (argc > @)\n  status = {CLEAR}", RESULTS),
    "calls in loops": Crowd(HOST, f"for (int i = 0; i < argc; ++i)\n  {CLEAR}", RESULTS),
    "unchecked allocations": Crowd(HOST, "float *data@;\ncudaMalloc(&data@, 1024);", RESULTS),
    "unchecked launches": Crowd(HOST, LAUNCH, LAUNCHES),
    "launches in branches": Crowd(HOST, f"if (argc > @)\n  {LAUNCH}", LAUNCHES),
    "copies and launches": Crowd(HOST, f"cudaMemcpyAsync(data, host, 1024, cudaMemcpyHostToDevice, stream);\n{LAUNCH}",
                                 RESULTS + LAUNCHES, 2),
}

KERNEL = """\
__global__ void crowd(const float *in, float *out) {
  __shared__ float tile[256];
  const int t = threadIdx.x;
  float sum = in[t];
BODY
  out[t] = sum;
}
""" + launcher("crowd").replace("64, 256", "1, 256")
IN_LOOP = KERNEL.replace("BODY\n", "  for (int i = t; i < 1000; i += 256) {\nBODY\n  }\n")
MASKS, LANES, WARPS = ("cuda-warp-mask",), ("cuda-warp-synchronous",), ("cuda-missing-barrier",)
WRONG_MASK = "if (t % 32 <= @ % 31)\n  sum += __shfl_sync(0xffffffff, sum, 0);"
EXCHANGE = "tile[t] = sum;\nsum += tile[t ^ PARTNER];\n__syncthreads();"
UPDATE = "tile[t] = sum;\n__syncthreads();\ntile[t] += tile[t ^ PARTNER];\nsum += tile[t];\n__syncthreads();"

SHUFFLES = {
    "shuffles without a mask": Crowd(KERNEL, "if (in[t + @] > 0)\n  sum += __shfl(sum, 0);", LANES),
    "shuffles with a wrong mask": Crowd(KERNEL, WRONG_MASK, MASKS),
    "wrong masks in a loop": Crowd(IN_LOOP, WRONG_MASK, MASKS),
}

RACES = {
    "races of warps": Crowd(KERNEL, EXCHANGE.replace("PARTNER", "64"), WARPS),
    "races of warps in a statement": Crowd(KERNEL, UPDATE.replace("PARTNER", "64"), WARPS),
    "races of warps in branches": Crowd(
        KERNEL, "if (t < 128 + @ % 64 * 2) {\n  tile[t] = sum;\n  sum += tile[t / 2];\n}\n__syncthreads();", WARPS),
    "races of lanes": Crowd(KERNEL, UPDATE.replace("PARTNER", "1"), LANES, 0),
    "races of both kinds": Crowd(KERNEL, UPDATE.replace("PARTNER", "(@ % 2 ? 1 : 64)"), WARPS + LANES, 0),
}
