#include "emulator/runtime/Matrices.h"
#include "emulator/runtime/Access.h"
#include "emulator/runtime/Fragments.h"
#include "emulator/runtime/Output.h"
#include <cmath>
#include <cstring>
#include <host_defines.h>
#include <warptidy/small_floats.h>

namespace warptidy::emulator {
namespace {

constexpr unsigned Lanes = 32;

MatrixCall &callOf(const Lane &Member) {
  return *std::bit_cast<MatrixCall *>(Member.Call.Value);
}

char *registersOf(const Lane &Member, MatrixRole Role) {
  return reinterpret_cast<char *>(callOf(Member).Registers[Role].data());
}

/// Every element of every type is exactly a double.
double decode(Element Type, const char *Registers, unsigned Index) {
  const unsigned Width = bitsOf(Type), Unused = 64 - Width;
  uint64_t Bits = 0;
  std::memcpy(&Bits, Registers + Index * Width / 8, (Width + 7) / 8);
  Bits = Bits >> Index * Width % 8 << Unused >> Unused;
  switch (Type) {
  case Element::B1:
  case Element::U4:
  case Element::U8:
    return Bits;
  case Element::S4:
  case Element::S8:
  case Element::S32:
    return int64_t(Bits << Unused) >> Unused;
  case Element::E4M3:
    return __warptidy::__e4m3::__decode(Bits);
  case Element::E5M2:
    return __warptidy::__e5m2::__decode(Bits);
  case Element::F16:
    return std::bit_cast<_Float16>(uint16_t(Bits));
  case Element::BF16:
    return std::bit_cast<float>(uint32_t(Bits << 16));
  case Element::TF32:
    return std::bit_cast<float>(uint32_t(Bits >> 13 << 13));
  case Element::F32:
    return std::bit_cast<float>(uint32_t(Bits));
  case Element::F64:
    return std::bit_cast<double>(Bits);
  }
  __builtin_unreachable();
}

void encodeSum(const MatrixOperation &Operation, double Sum, char *Registers,
               unsigned Index) {
  const auto Put = [&](auto Value) {
    std::memcpy(Registers + Index * sizeof Value, &Value, sizeof Value);
  };
  switch (Operation.Types[MatrixD]) {
  case Element::F16:
    return Put(_Float16(Sum));
  case Element::F32:
    return Put(float(Sum));
  case Element::F64:
    return Put(Sum);
  default:
    if (Operation.Saturates)
      Sum = std::clamp<double>(Sum, INT32_MIN, INT32_MAX);
    return Put(uint32_t(int64_t(Sum)));
  }
}

void multiply(const MatrixOperation &Operation, Warp &Group, LaneMask Members) {
  // Too large for a fiber's stack.
  static thread_local std::array<std::vector<double>, 3> Matrices;
  for (const MatrixRole Role : {MatrixA, MatrixB, MatrixC}) {
    const unsigned Width = Operation.columns(Role);
    Matrices[Role].assign(Operation.rows(Role) * Width, 0);
    forEachLane(Members, [&](unsigned Number) {
      for (unsigned I = 0; I < Operation.elements(Role); ++I) {
        const auto [Row, Column] = placeOf(Operation, Role, Number, I);
        Matrices[Role][Row * Width + Column] = decode(
            Operation.Types[Role], registersOf(Group.Lanes[Number], Role), I);
      }
    });
  }
  const auto &[A, B, C] = Matrices;
  const bool IsExact = Operation.Types[MatrixA] != Element::F64;
  forEachLane(Members, [&](unsigned Number) {
    for (unsigned I = 0; I < Operation.elements(MatrixD); ++I) {
      const auto [Row, Column] = placeOf(Operation, MatrixD, Number, I);
      double Sum = C[Row * Operation.N + Column];
      for (unsigned K = 0; K < Operation.K; ++K) {
        const double Left = A[Row * Operation.K + K],
                     Right = B[K * Operation.N + Column];
        Sum = Operation.Xors ? Sum + (Left != Right)
              : IsExact      ? Sum + Left * Right
                             : std::fma(Left, Right, Sum);
      }
      encodeSum(Operation, Sum, registersOf(Group.Lanes[Number], MatrixD), I);
    }
  });
}

/// Up to four matrices of 8 by 8 halves. Lane 8 m + r names row r of matrix m,
/// and every lane has a pair of each matrix in a register.
void moveRows(const MatrixOperation &Operation, Warp &Group, LaneMask Members) {
  using Row = std::array<uint16_t, 8>;
  std::array<Row, Lanes> Rows = {};
  const auto WithMemory = [&](bool Loads) {
    forEachLane(Members & ~0u >> (Lanes - 8 * Operation.Words),
                [&](unsigned Number) {
                  Lane &Each = Group.Lanes[Number];
                  char *Address = callOf(Each).Address;
                  requireAlignment(Each, *Each.At, Address, sizeof(Row));
                  announceAccess(Each, *Each.At, Address, sizeof(Row));
                  if (Loads)
                    std::memcpy(&Rows[Number], Address, sizeof(Row));
                  else
                    std::memcpy(Address, &Rows[Number], sizeof(Row));
                });
  };
  const auto WithRegisters = [&](bool Loads, bool ByColumns) {
    forEachLane(Members, [&](unsigned Number) {
      char *Registers = registersOf(Group.Lanes[Number], MatrixA);
      for (unsigned I = 0; I < 2 * Operation.Words; ++I) {
        const unsigned Line = Number / 4, Along = Number % 4 * 2 + I % 2;
        uint16_t &Half = ByColumns ? Rows[I / 2 * 8 + Along][Line]
                                   : Rows[I / 2 * 8 + Line][Along];
        if (Loads)
          std::memcpy(Registers + 2 * I, &Half, sizeof Half);
        else
          std::memcpy(&Half, Registers + 2 * I, sizeof Half);
      }
    });
  };
  if (Operation.Kind == MatrixOperation::LoadRows)
    WithMemory(/*Loads=*/true);
  else
    WithRegisters(/*Loads=*/false, Operation.ByColumns);
  if (Operation.Kind == MatrixOperation::StoreRows)
    WithMemory(/*Loads=*/false);
  else
    WithRegisters(/*Loads=*/true,
                  Operation.ByColumns &&
                      Operation.Kind == MatrixOperation::LoadRows);
}

void moveFragment(const MatrixOperation &Operation, Lane &Member) {
  const MatrixCall &Call = callOf(Member);
  const MatrixRole Role = Operation.Moved;
  const unsigned Width = bitsOf(Operation.Types[Role]);
  const auto BitOffset = [&](unsigned Index) {
    const auto [Row, Column] = placeOf(Operation, Role, Member.lane(), Index);
    return Width * (Operation.ByColumns ? size_t(Column) * Call.Stride + Row
                                        : size_t(Row) * Call.Stride + Column);
  };
  // The elements of a register move as one, if they are neighbours in memory.
  const unsigned Step =
      Width < 32 && BitOffset(1) == BitOffset(0) + Width ? 32 / Width : 1;
  const size_t Bytes = Step * Width / 8;
  for (unsigned I = 0; I < Operation.Words * 32 / Width; I += Step) {
    char *Address = Call.Address + BitOffset(I) / 8;
    char *Register = registersOf(Member, Role) + I * Width / 8;
    if (I < Operation.elements(Role))
      announceAccess(Member, *Member.At, Address, Bytes);
    if (Operation.Kind == MatrixOperation::LoadFragment)
      std::memcpy(Register, Address, Bytes);
    else
      std::memcpy(Address, Register, Bytes);
  }
}

} // namespace

void computeMatrix(Warp &Group, LaneMask Members) {
  const Lane &First = Group.Lanes[std::countr_zero(Members)];
  const MatrixOperation &Operation = callOf(First).Operation;
  if (Operation.Kind == MatrixOperation::Multiply)
    return multiply(Operation, Group, Members);
  if (Operation.Kind <= MatrixOperation::Transpose)
    return moveRows(Operation, Group, Members);
  forEachLane(Members, [&](unsigned Number) {
    moveFragment(Operation, Group.Lanes[Number]);
  });
}

extern "C" {

void __warptidy_matrix(const Site *At, MatrixCall *Call) {
  if (program().WarpSize != Lanes)
    stop("a matrix instruction needs a warp of 32 lanes", At);
  Lane &Me = *currentLane();
  Me.Call = {Collective::Matrix, ~0u, uintptr_t(Call), 0, 0};
  Me.Owner->collective(Me, *At);
}

float __warptidy_from_fp8(uint32_t Code, uint32_t Type) {
  return decode(Element(Type), reinterpret_cast<const char *>(&Code), 0);
}

uint32_t __warptidy_to_fp8(float Value, uint32_t Type) {
  return Element(Type) == Element::E4M3 ? __warptidy::__e4m3::__encode(Value)
                                        : __warptidy::__e5m2::__encode(Value);
}

} // extern "C"

} // namespace warptidy::emulator
