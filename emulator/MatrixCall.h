// What retargeted code hands the runtime for one lane's part in a matrix
// instruction. It belongs to the interface that Abi.h numbers.

#ifndef WARPTIDY_EMULATOR_MATRIXCALL_H
#define WARPTIDY_EMULATOR_MATRIXCALL_H

#include <array>
#include <cstdint>

namespace warptidy::emulator {

enum class Element : uint8_t {
  B1,
  U4,
  S4,
  U8,
  S8,
  S32,
  E4M3,
  E5M2,
  F16,
  BF16,
  TF32,
  F32,
  F64
};

constexpr bool isInteger(Element Type) { return Type <= Element::S32; }
constexpr unsigned bitsOf(Element Type) {
  constexpr unsigned Bits[] = {1, 4, 4, 8, 8, 32, 8, 8, 16, 16, 32, 32, 64};
  return Bits[unsigned(Type)];
}

/// As in D = A B + C.
enum MatrixRole : uint8_t { MatrixA, MatrixB, MatrixC, MatrixD };

struct MatrixOperation {
  /// The first three are ldmatrix, stmatrix and movmatrix.
  enum KindTy : uint8_t {
    LoadRows,
    StoreRows,
    Transpose,
    LoadFragment,
    StoreFragment,
    Multiply
  } Kind;
  uint16_t M, N, K;
  std::array<Element, 4> Types;
  /// The fragment that is loaded or stored.
  MatrixRole Moved;
  /// Of the registers that are loaded or stored.
  uint8_t Words;
  /// `.trans`, or a fragment whose columns are contiguous in memory.
  bool ByColumns;
  bool IsWmma, Saturates;
  /// Bits are combined by exclusive or, not multiplied.
  bool Xors;

  constexpr unsigned rows(MatrixRole Role) const {
    return Role == MatrixB ? K : M;
  }
  constexpr unsigned columns(MatrixRole Role) const {
    return Role == MatrixA ? K : N;
  }
  /// Those of one lane.
  constexpr unsigned elements(MatrixRole Role) const {
    return rows(Role) * columns(Role) / 32;
  }
  /// wmma repeats the halves of A and B until they fill eight registers.
  constexpr unsigned words(MatrixRole Role) const {
    return IsWmma && Role < MatrixC && Types[Role] == Element::F16
               ? 8
               : elements(Role) * bitsOf(Types[Role]) / 32;
  }
};

/// Of a fragment, in one lane.
constexpr unsigned MostWords = 16;

struct MatrixCall {
  MatrixOperation Operation;
  char *Address;
  /// In elements.
  uint32_t Stride;
  /// By role. Rows are moved to and from those of A.
  std::array<std::array<uint32_t, MostWords>, 4> Registers;
};

} // namespace warptidy::emulator

#endif
