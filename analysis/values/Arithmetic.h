// Integer operations as a GPU computes them, on numbers and on intervals.

#ifndef WARPTIDY_ANALYSIS_VALUES_ARITHMETIC_H
#define WARPTIDY_ANALYSIS_VALUES_ARITHMETIC_H

#include <algorithm>
#include <cstdint>
#include <limits>

namespace warptidy {

/// The numbers from Low to High. The ends of int64_t stand for infinity.
struct Interval {
  static constexpr int64_t Least = std::numeric_limits<int64_t>::min();
  static constexpr int64_t Most = std::numeric_limits<int64_t>::max();

  int64_t Low = Least, High = Most;

  static Interval of(int64_t Number) { return {Number, Number}; }
  static Interval atLeast(int64_t Number) { return {Number, Most}; }
  static Interval atMost(int64_t Number) { return {Least, Number}; }

  bool empty() const { return Low > High; }
  bool finite() const { return Low != Least && High != Most; }
  bool contains(int64_t Number) const {
    return Low <= Number && Number <= High;
  }
  bool contains(Interval Other) const {
    return Low <= Other.Low && Other.High <= High;
  }
  Interval meet(Interval Other) const {
    return {std::max(Low, Other.Low), std::min(High, Other.High)};
  }
  Interval join(Interval Other) const {
    return {std::min(Low, Other.Low), std::max(High, Other.High)};
  }
  Interval operator+(Interval Other) const;
  Interval operator*(Interval Other) const;
  /// The numbers whose product with \p Factor, not 0, lies in this interval.
  Interval dividedBy(int64_t Factor) const;
  bool operator==(const Interval &) const = default;
};

struct IntType {
  uint8_t Bits = 64;
  bool Signed = true;

  /// A 64-bit number is kept as its bit pattern, whatever its sign.
  int64_t wrap(int64_t Number) const {
    const unsigned Spare = 64 - Bits;
    const uint64_t Top = static_cast<uint64_t>(Number) << Spare;
    return Signed ? static_cast<int64_t>(Top) >> Spare
                  : static_cast<int64_t>(Top >> Spare);
  }
  Interval range() const;
  bool operator==(const IntType &) const = default;
};

inline constexpr IntType Int64{64, true}, Int32{32, true}, UInt32{32, false};

enum class Op : uint8_t {
  Mul,
  Div,
  Rem,
  Shl,
  Shr,
  And,
  Or,
  Xor,
  Min,
  Max,
  Less,
  Equal,
  /// The first operand, cut to the type.
  Wrap,
  // The kinds of value that are no binary operation.
  Sum,
  Select,
  Symbol,
};

inline int64_t wrappingAdd(int64_t A, int64_t B) {
  return static_cast<int64_t>(static_cast<uint64_t>(A) + B);
}
inline int64_t wrappingSub(int64_t A, int64_t B) {
  return static_cast<int64_t>(static_cast<uint64_t>(A) - B);
}
inline int64_t wrappingMul(int64_t A, int64_t B) {
  return static_cast<int64_t>(static_cast<uint64_t>(A) * B);
}

/// Total: division by zero gives 0. Products and left shifts are not cut to
/// \p Type, like the sums that they are part of.
int64_t compute(Op Operation, IntType Type, int64_t A, int64_t B);
Interval compute(Op Operation, IntType Type, Interval A, Interval B);

/// A well-mixed hash that is the same in every run.
inline uint64_t mix(uint64_t A, uint64_t B) {
  uint64_t Hash = (A ^ (A >> 29)) * 0x9e3779b97f4a7c15 + B + 0x632be59bd9b4e019;
  Hash = (Hash ^ (Hash >> 30)) * 0xbf58476d1ce4e5b9;
  Hash = (Hash ^ (Hash >> 27)) * 0x94d049bb133111eb;
  // DenseMap reserves the largest keys.
  return (Hash ^ (Hash >> 31)) >> 1;
}

} // namespace warptidy

#endif
