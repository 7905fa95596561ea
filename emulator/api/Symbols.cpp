// Device variables, which the host names by the address of a stand-in.

#include "emulator/api/Operations.h"
#include "emulator/runtime/Guards.h"
#include <algorithm>
#include <cstring>

// The end of the section that the emulation prelude gives managed variables.
extern "C" [[gnu::weak]] char ManagedEnd[] __asm__("__stop_warptidy_managed");

namespace warptidy::emulator {
namespace {

struct Symbol {
  VariableRecord *Variable;
  /// Its first value, and its value on each device that is not loaded. An empty
  /// string stands for zeros.
  std::string Initial;
  std::map<int, std::string> Saved;

  std::string value() const {
    const std::string_view Bytes(Variable->Address, Variable->Size);
    return std::string(Bytes.substr(0, Bytes.find_last_not_of('\0') + 1));
  }
  void load(const std::string &Value) const {
    if (Value == value())
      return;
    std::memset(Variable->Address, 0, Variable->Size);
    std::ranges::copy(Value, Variable->Address);
  }
};

std::map<const void *, Symbol> &symbols() {
  static auto &All = *new std::map<const void *, Symbol>;
  return All;
}

/// Calls \p Body with the variable. Before CUDA 5, and so on the devices before
/// Kepler, a string could name it.
template <class F> cudaError_t withSymbol(const void *Name, F Body) {
  return call([&]() -> cudaError_t {
    loadVariables();
    if (const auto Found = symbols().find(Name); Found != symbols().end())
      return Body(*Found->second.Variable);
    for (const auto &[StandIn, Known] : symbols())
      if (Name && profile().generation() < 30 &&
          std::strcmp(Known.Variable->Name, static_cast<const char *>(Name)) ==
              0)
        return Body(*Known.Variable);
    return cudaErrorInvalidSymbol;
  });
}

cudaError_t copySymbol(const void *Name, size_t Offset, size_t Bytes,
                       const void *Other, cudaMemcpyKind Kind,
                       cudaMemcpyKind WithHost, cudaStream_t Stream) {
  return withSymbol(Name, [&](const VariableRecord &Variable) {
    if (Offset > Variable.Size || Bytes > Variable.Size - Offset)
      return cudaErrorInvalidValue;
    if (Kind != WithHost && Kind < cudaMemcpyDeviceToDevice)
      return cudaErrorInvalidMemcpyDirection;
    char *Own = Variable.Address + Offset;
    return WithHost == cudaMemcpyHostToDevice
               ? cudaMemcpyAsync(Own, Other, Bytes, Kind, Stream)
               : cudaMemcpyAsync(const_cast<void *>(Other), Own, Bytes, Kind,
                                 Stream);
  });
}

} // namespace

void loadVariables() {
  static int Loaded = 0;
  if (Loaded == CurrentDevice)
    return;
  for (auto &[StandIn, Each] : symbols()) {
    if (Each.Variable->Kind == Storage::Managed)
      continue;
    Each.Saved[Loaded] = Each.value();
    Each.load(
        Each.Saved.try_emplace(CurrentDevice, Each.Initial).first->second);
  }
  Loaded = CurrentDevice;
}

void resetVariables() {
  loadVariables();
  for (const auto &[StandIn, Each] : symbols())
    Each.load(Each.Initial);
}

VariableRecord *findVariable(void **Handle, const char *Symbol) {
  for (VariableRecord &Variable : variablesOf(moduleOf(Handle)))
    if (std::strcmp(Variable.Symbol, Symbol) == 0)
      return &Variable;
  return nullptr;
}

extern "C" {

void __cudaRegisterVar(void **Handle, char *StandIn, char *, const char *Name,
                       int, size_t, int, int) {
  VariableRecord *Variable = findVariable(Handle, Name);
  if (!Variable)
    return;
  Symbol Entry{Variable, {}, {}};
  Entry.Initial = Entry.value();
  // Host code uses the stand-in itself, so device code must as well.
  if (Variable->Kind == Storage::Managed) {
    std::memcpy(StandIn, Variable->Address, Variable->Size);
    Variable->Address = StandIn;
    Allocation &Region = memory().adopt(StandIn, Variable->Size,
                                        MemoryKind::Managed, Variable->Name);
    // The rest of its last page is unused, unless the section ends there.
    const size_t Rest = -Variable->Size % PageBytes;
    if (uintptr_t(StandIn) + Variable->Size + Rest <= uintptr_t(ManagedEnd))
      Region.PaddingAfter = Rest;
  }
  symbols()[StandIn] = std::move(Entry);
}

cudaError_t cudaGetSymbolAddress(void **Out, const void *Name) {
  return withSymbol(Name, [&](const VariableRecord &Variable) {
    return give(Out, Variable.Address);
  });
}
cudaError_t cudaGetSymbolSize(size_t *Out, const void *Name) {
  return withSymbol(Name, [&](const VariableRecord &Variable) {
    return give(Out, Variable.Size);
  });
}

cudaError_t cudaMemcpyToSymbolAsync(const void *Name, const void *From,
                                    size_t Bytes, size_t Offset,
                                    cudaMemcpyKind Kind, cudaStream_t Stream) {
  return copySymbol(Name, Offset, Bytes, From, Kind, cudaMemcpyHostToDevice,
                    Stream);
}
cudaError_t cudaMemcpyToSymbol(const void *Name, const void *From, size_t Bytes,
                               size_t Offset, cudaMemcpyKind Kind) {
  return synchronously([&] {
    return cudaMemcpyToSymbolAsync(Name, From, Bytes, Offset, Kind, nullptr);
  });
}
cudaError_t cudaMemcpyFromSymbolAsync(void *To, const void *Name, size_t Bytes,
                                      size_t Offset, cudaMemcpyKind Kind,
                                      cudaStream_t Stream) {
  return copySymbol(Name, Offset, Bytes, To, Kind, cudaMemcpyDeviceToHost,
                    Stream);
}
cudaError_t cudaMemcpyFromSymbol(void *To, const void *Name, size_t Bytes,
                                 size_t Offset, cudaMemcpyKind Kind) {
  flushDeviceOutput();
  return synchronously([&] {
    return cudaMemcpyFromSymbolAsync(To, Name, Bytes, Offset, Kind, nullptr);
  });
}

} // extern "C"

} // namespace warptidy::emulator
