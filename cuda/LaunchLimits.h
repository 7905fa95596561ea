// What every GPU from Volta on allows a launch. The emulator takes these from
// its device's profile.

#ifndef WARPTIDY_CUDA_LAUNCHLIMITS_H
#define WARPTIDY_CUDA_LAUNCHLIMITS_H

#include <array>
#include <cstdint>

namespace warptidy {

inline constexpr std::array<int64_t, 3> MaxBlockExtents = {1024, 1024, 64},
                                        MaxGridExtents = {INT32_MAX, 65535,
                                                          65535};
/// A kernel must opt in to more.
inline constexpr int64_t UsualSharedBytes = 48 << 10;

/// The most that a block can opt in to, on \p Architecture such as 90. Given 0
/// or a newer one, the most on any GPU.
constexpr int64_t optInSharedBytes(unsigned Architecture) {
  switch (Architecture) {
  case 70:
  case 72:
    return 96 << 10;
  case 75:
    return 64 << 10;
  case 80:
  case 87:
    return 163 << 10;
  case 86:
  case 89:
  case 120:
  case 121:
    return 99 << 10;
  default:
    return 227 << 10;
  }
}

} // namespace warptidy

#endif
