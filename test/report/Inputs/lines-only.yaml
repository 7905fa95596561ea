# Findings that warptidy accepts. Paths are relative to this file.
version: 1
findings:
  - file: kernels.cu
    check: cuda-missing-barrier
    function: mirror
    code: "Out[T] = Cell[127 - T];"
  - file: kernels.cu
    check: cuda-warp-synchronous
    function: pairs
    code: "Cell[T] += Cell[T ^ 1];"
  - file: kernels.cu
    check: cuda-warp-synchronous
    function: steps
    code: "if (N == 1) Cell[T] += Cell[T ^ 8];"
