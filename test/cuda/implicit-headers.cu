// nvcc's own headers bring these along, so programs do not include them.
// RUN: %cuda_bundled -fsyntax-only %s

int sum() {
  std::pair<int, int> Sums;
  for (const int Each : {1, 2, 3})
    Sums.first += std::move(Each);
  return Sums.first;
}
