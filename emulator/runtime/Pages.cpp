#include "emulator/runtime/Pages.h"
#include "emulator/runtime/Output.h"
#include <cstdlib>
#include <map>
#include <sys/mman.h>

namespace warptidy::emulator {

static constexpr size_t SmallestMapping = 64 * 1024;

static std::mutex MappingsLock;
/// The start of each, by its end.
static std::map<uintptr_t, uintptr_t> &mappings() {
  static auto &All = *new std::map<uintptr_t, uintptr_t>;
  return All;
}

bool Pages::isReserved(const void *Address) {
  const std::scoped_lock Guard(MappingsLock);
  const auto Next = mappings().upper_bound(uintptr_t(Address));
  return Next != mappings().end() && Next->second <= uintptr_t(Address);
}

Pages Pages::tryReserve(size_t Size) {
  void *Data = Size < SmallestMapping
                   ? std::calloc(Size + 1, 1)
                   : mmap(nullptr, Size, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  Pages Result;
  if (!Data || Data == MAP_FAILED)
    return Result;
  if (Size >= SmallestMapping) {
    // Huge pages would make every sparsely used stack resident.
    madvise(Data, Size, MADV_NOHUGEPAGE);
    const std::scoped_lock Guard(MappingsLock);
    mappings()[uintptr_t(Data) + Size] = uintptr_t(Data);
  }
  Result.Data = static_cast<char *>(Data);
  Result.Size = Size;
  return Result;
}

Pages Pages::reserve(size_t Size) {
  Pages Result = tryReserve(Size);
  if (!Result.Data)
    stop(text("cannot reserve ", Size, " bytes of address space"));
  return Result;
}

char *LazyPages::reserve(size_t Size) {
  std::call_once(Once, [&] {
    Store = Pages::reserve(Size);
    Data = Store.data();
  });
  return Data;
}

Pages::~Pages() {
  if (Size < SmallestMapping) {
    std::free(Data);
    return;
  }
  const std::scoped_lock Guard(MappingsLock);
  mappings().erase(uintptr_t(Data) + Size);
  munmap(Data, Size);
}

} // namespace warptidy::emulator
