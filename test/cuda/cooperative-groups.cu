// Cooperative groups come down to the plain barriers and shuffles, with the right masks.
// RUN: %cuda_bundled --cuda-device-only --cuda-feature=+ptx80 -std=c++11 -O2 -S -o - %s | FileCheck %s
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;

// CHECK-LABEL: .entry barriers
// CHECK: {{bar|barrier}}.sync 0;
// CHECK: bar.warp.sync -1;
// CHECK: {{bar|barrier}}.sync 0;
// CHECK-NOT: {{bar.*sync}}
// CHECK: ret;
extern "C" __global__ void barriers() {
  const cg::thread_block block = cg::this_thread_block();
  cg::sync(block);
  cg::sync(cg::tiled_partition<32>(block));
  cg::thread_group(block).sync();
}

// CHECK-LABEL: .entry quarter
// CHECK: and.b32 [[FIRST:%r[0-9]+]], {{.*}}, 24;
// CHECK: mov.b32 [[EIGHT:%r[0-9]+]], 255;
// CHECK: shl.b32 [[MASK:%r[0-9]+]], [[EIGHT]], [[FIRST]];
// CHECK-COUNT-3: shfl.sync.up.b32 {{.*}}, [[MASK]];
// CHECK: shfl.sync.idx.b32 {{.*}}, 7, {{.*}}, [[MASK]];
extern "C" __global__ void quarter(int *out) {
  const cg::thread_block_tile<8> tile =
      cg::tiled_partition<8>(cg::this_thread_block());
  *out = cg::reduce(tile, *out, cg::plus<int>());
}

// CHECK-LABEL: .entry pair
// CHECK: activemask
// CHECK-COUNT-2: shfl.sync.idx.b32
extern "C" __global__ void pair(float2 *out) {
  *out = cg::coalesced_threads().shfl(*out, 0);
}
