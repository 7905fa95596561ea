// The host side of the 16-bit floats, the complex numbers and min and max, run on the CPU.
// RUN: %cuda_bundled --cuda-host-only -c %s -o %t.o
// RUN: clang++ %t.o -o %t && %t
#include <cuComplex.h>
#include <cuda_bf16.h>

int main() {
  assert(__half_as_ushort(0.1f) == 0x2e66);
  assert(__half_as_ushort(__float2half_ru(0.1f)) == 0x2e67);
  assert(__half_as_ushort(__float2half_rd(-0.1f)) == 0xae67);
  assert(__half_as_ushort(__float2half_rz(1e9f)) == 0x7bff);
  assert(__half_as_ushort(__float2half_rd(-1e-20f)) == 0x8001);
  assert(__hisinf(half(65504) + half(16)) == 1);
  // Ties go to the even neighbour.
  assert(half(2048) + half(1) == half(2048) &&
         half(2048) + half(3) == half(2052));
  // Only a fused operation keeps the low bit of the product.
  assert(float(__hfma(half(2047), half(3), half(-6140))) == 1);
  assert(!__hne(half(NAN), half(1)) && __hneu(half(NAN), half(1)));

  half2 pair = __floats2half2_rn(1, 2);
  pair *= __lowhigh2highlow(pair + pair);
  assert(__low2float(pair) == 4 && __high2float(pair) == 4);

  const cuDoubleComplex quotient = cuCdiv({-5, 10}, {3, 4});
  assert(fabs(quotient.x - 1) + fabs(quotient.y - 2) < 1e-14);

  assert(min(-1, 2u) == 2 && max(NAN, 1.0) == 1);
}

static_assert(__builtin_bit_cast(unsigned short, nv_bfloat16(257.0f)) == 0x4380,
              "a tie goes down to even");
static_assert(__builtin_bit_cast(unsigned short, nv_bfloat16(259.0f)) == 0x4382,
              "a tie goes up to even");
