// Address space for the emulator's own use.

#ifndef WARPTIDY_EMULATOR_RUNTIME_PAGES_H
#define WARPTIDY_EMULATOR_RUNTIME_PAGES_H

#include <atomic>
#include <cstdint>
#include <mutex>
#include <utility>

namespace warptidy::emulator {

/// Zeroed bytes. A large range costs memory only where it is touched.
class Pages {
public:
  Pages() = default;
  /// Holds nothing if the system refuses.
  static Pages tryReserve(size_t Size);
  /// Stops if the system refuses.
  static Pages reserve(size_t Size);
  /// Whether \p Address lies in any large range of this class.
  static bool isReserved(const void *Address);
  Pages(Pages &&Other) noexcept { *this = std::move(Other); }
  Pages &operator=(Pages &&Other) noexcept {
    std::swap(Data, Other.Data);
    std::swap(Size, Other.Size);
    return *this;
  }
  ~Pages();

  char *data() const { return Data; }
  size_t size() const { return Size; }
  bool contains(const char *Address) const {
    return uintptr_t(Address) - uintptr_t(Data) < Size;
  }

private:
  char *Data = nullptr;
  size_t Size = 0;
};

/// Pages that the first thread to need them reserves.
class LazyPages {
public:
  char *get(size_t Size) {
    char *Known = Data.load(std::memory_order_acquire);
    return Known ? Known : reserve(Size);
  }
  /// Null if none has yet.
  const char *peek() const { return Data.load(std::memory_order_acquire); }

private:
  char *reserve(size_t Size);

  std::atomic<char *> Data = nullptr;
  std::once_flag Once;
  Pages Store;
};

} // namespace warptidy::emulator

#endif
