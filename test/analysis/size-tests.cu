// A host may refuse ragged sizes by a test that the launch's facts do not hold.
// DEFINE: %{check} = warptidy check --cuda-path none --checks='-*,cuda-unwritten-shared' %s
// RUN: %{check} 2>&1 | %check_only --check-prefix=RIGHT
// RUN: not %{check} -- -DFAULTY | %check_only
// RIGHT: {{^}}0 findings

#include "../analysis/Inputs/twins.h"
#include <stdio.h>
#include <stdlib.h>
#include <vector>

#define REVERSE(name) __global__ void name(const int *in, int *out, int n) { \
  __shared__ int part[64]; \
  const int i = blockIdx.x * 64 + threadIdx.x; \
  if (i < n) part[threadIdx.x] = in[i]; \
  __syncthreads(); \
  out[i] = part[63 - threadIdx.x]; }
#define LAUNCH(name) name<<<(n + 63) / 64, 64>>>(in, out, n)

// CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} which no thread of the block has written
REVERSE(inCallee)
static void validate(int size) {
  if (size % 64)
    exit(1);
}
void inCalleeHost(int *in, int *out, int n) {
  NEEDED(validate(n);)
  LAUNCH(inCallee);
}

// CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} which no thread of the block has written
REVERSE(throughFlag)
void throughFlagHost(int *in, int *out, int n) {
  bool refused = false;
  NEEDED(refused |= (n & 63) != 0;)
  if (refused)
    return;
  LAUNCH(throughFlag);
}

// CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} which no thread of the block has written
REVERSE(throughField)
struct Shape {
  int cells;
  bool isWhole() const { return cells % 64 == 0; }
};
void throughFieldHost(int *in, int *out, int n) {
  if (!Shape{TWIN(n, 128)}.isWhole())
    return;
  LAUNCH(throughField);
}

// CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} which no thread of the block has written
REVERSE(bySwitch)
void bySwitchHost(int *in, int *out, int n) {
  switch (TWIN(n, rand())) {
  case 64:
  case 256:
    break;
  default:
    return;
  }
  LAUNCH(bySwitch);
}

// CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} which no thread of the block has written
REVERSE(byEquality)
void byEqualityHost(int *in, int *out, int n) {
  if (TWIN(n == 64 * rand(), n != 0))
    LAUNCH(byEquality);
}

// CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} which no thread of the block has written
REVERSE(elsewhere)
bool isValid(int size);
void elsewhereHost(int *in, int *out, int n) {
  if (!isValid(TWIN(n, 128)))
    return;
  LAUNCH(elsewhere);
}

// CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} which no thread of the block has written
REVERSE(byBuiltin)
void byBuiltinHost(int *in, int *out, int n) {
  if (__builtin_ctz(TWIN(n, 128)) < 6)
    return;
  LAUNCH(byBuiltin);
}

// CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} which no thread of the block has written
REVERSE(inArray)
void inArrayHost(int *in, int *out, int n) {
  const int extents[] = {TWIN(n, 128), 64};
  for (const int extent : extents)
    if (extent % 64)
      return;
  LAUNCH(inArray);
}

// CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} which no thread of the block has written
REVERSE(inContainer)
void inContainerHost(int *in, int *out, int n) {
  const std::vector<int> cells(TWIN(n, 128));
  if (cells.size() % 64)
    return;
  LAUNCH(inContainer);
}

// CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} which no thread of the block has written
REVERSE(computedBound)
void computedBoundHost(int *in, int *out, int n) {
  int power = 64;
  while (power < n)
    power *= 2;
  if (TWIN(power, 1) > n)
    return;
  LAUNCH(computedBound);
}

// CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} which no thread of the block has written
REVERSE(partlyKnown)
static bool areWhole(int one, int other) { return one % 64 == 0 && other % 64 == 0; }
void partlyKnownHost(int *in, int *out, int n) {
  if (!areWhole(TWIN(n, 128), rand()))
    return;
  LAUNCH(partlyKnown);
}

// A remainder that only rounds the grid up, or that follows the launch, refuses nothing.
// CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} which no thread of the block has written
REVERSE(roundsUp)
int roundsUpHost(int *in, int *out, int n) {
  roundsUp<<<n / 64 PLANTED(+ (n % 64 != 0)), 64>>>(in, out, n);
  return n % 7;
}

// Nor do a count of what was read, the making of data, and a helper that runs afterwards.
// CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} which no thread of the block has written
REVERSE(ordinary)
static int median(const int *sorted, int count) { return count % 2 ? sorted[count / 2] : sorted[count / 2 - 1]; }
static void ordinaryLaunch(int *in, int *out, int n) { LAUNCH(ordinary); }
int ordinaryHost(int *in, int *out, int n) {
  if (fread(in, sizeof(int), n, stdin) != n)
    return 0;
  for (int i = 0; i < n; ++i)
    out[i] = (n - i) % 10;
  NEEDED(median(in, n);)
  ordinaryLaunch(in, out, n);
  return median(out, n);
}
