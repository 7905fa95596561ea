// The backend for a GPU: NVIDIA's driver API, opened at run time.

#include "confirm/job/Plan.h"
#include "confirm/runner/Backend.h"
#include <dlfcn.h>
#include <stdexcept>

namespace warptidy::device::backend {
namespace {

using Status = int;
using Handle = void *;

constexpr Status NotFound = 500;
constexpr int MajorVersion = 75, MinorVersion = 76;
constexpr int StaticShared = 1, DynamicSharedLimit = 8;
constexpr int ErrorLog = 5, ErrorLogSize = 6;
constexpr int StackLimit = 0;

Handle Module, Kernel;
int Architecture;

template <typename... Ts> Status attempt(const char *Name, Ts... Arguments) {
  static void *Driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (!Driver)
    throw std::runtime_error("NVIDIA's driver (libcuda.so.1) is not installed");
  auto *Function = reinterpret_cast<Status (*)(Ts...)>(dlsym(Driver, Name));
  if (!Function)
    throw std::runtime_error(std::string("the driver has no ") + Name);
  return Function(Arguments...);
}

void check(Status Given, const char *Name, const std::string &Detail = "") {
  if (!Given)
    return;
  const char *Text = nullptr;
  throw std::runtime_error(std::string(Name) + " failed: " +
                           (attempt("cuGetErrorString", Given, &Text)
                                ? "error " + std::to_string(Given)
                                : Text) +
                           Detail);
}

template <typename... Ts> void call(const char *Name, Ts... Arguments) {
  check(attempt(Name, Arguments...), Name);
}

} // namespace

std::string open() {
  int Device = 0, Major = 0, Minor = 0;
  std::array<char, 256> Name = {};
  call("cuInit", 0U);
  call("cuDeviceGet", &Device, 0);
  call("cuDeviceGetName", Name.data(), int(Name.size() - 1), Device);
  call("cuDeviceGetAttribute", &Major, MajorVersion, Device);
  call("cuDeviceGetAttribute", &Minor, MinorVersion, Device);
  if (Major < 7)
    throw std::runtime_error(std::string(Name.data()) +
                             " cannot hold a single lane; that takes Volta or "
                             "a later GPU");
  Architecture = Major * 10 + Minor;
  Handle Context = nullptr;
  call("cuDevicePrimaryCtxRetain", &Context, Device);
  call("cuCtxSetCurrent", Context);
  return Name.data();
}

uint32_t architecture() { return Architecture; }

static void loadModule(const std::string &Ptx) {
  std::array<char, 1024> Log = {};
  std::array<int, 2> Options = {ErrorLog, ErrorLogSize};
  std::array<uintptr_t, 2> Values = {reinterpret_cast<uintptr_t>(Log.data()),
                                     Log.size() - 1};
  const Status Loaded =
      attempt("cuModuleLoadDataEx", &Module, Ptx.c_str(),
              unsigned(Options.size()), Options.data(), Values.data());
  const std::string Complaints = Log.data();
  check(Loaded, "cuModuleLoadDataEx",
        ": " + Complaints.substr(0, Complaints.find('\n')));
}

/// Inline PTX may need a later version than the oldest drivers read.
static bool loadAsNewer(std::string Ptx) {
  constexpr std::string_view Oldest = ".version 8.0";
  const size_t At = Ptx.find(Oldest);
  for (const char *Newer : {".version 8.4", ".version 8.7"})
    if (At != std::string::npos &&
        !attempt("cuModuleLoadData", &Module,
                 Ptx.replace(At, Oldest.size(), Newer).c_str()))
      return true;
  return false;
}

void load(const std::string &Ptx) {
  try {
    loadModule(Ptx);
  } catch (const std::runtime_error &) {
    if (!loadAsNewer(Ptx))
      throw;
  }
  call("cuModuleGetFunction", &Kernel, Module, KernelSymbol);
  // The program may have raised it for its recursion.
  if (Ptx.find(".func") != std::string::npos)
    call("cuCtxSetLimit", StackLimit, size_t(4096));
}

Address allocate(uint64_t Size) {
  Address Start = 0;
  call("cuMemAlloc_v2", &Start, std::max<uint64_t>(Size, 1));
  return Start;
}

std::optional<Address> variable(const std::string &Symbol) {
  Address Found = 0;
  size_t Size = 0;
  const Status Given =
      attempt("cuModuleGetGlobal_v2", &Found, &Size, Module, Symbol.c_str());
  if (Given == NotFound)
    return std::nullopt;
  check(Given, "cuModuleGetGlobal");
  return Found;
}

void write(Address To, const void *From, uint64_t Size) {
  call("cuMemcpyHtoD_v2", To, From, Size);
}

void read(void *To, Address From, uint64_t Size) {
  call("cuMemcpyDtoH_v2", To, From, Size);
}

uint64_t staticSharedBytes() {
  int Bytes = 0;
  call("cuFuncGetAttribute", &Bytes, StaticShared, Kernel);
  return Bytes;
}

void launch(const Shape &Grid, const Shape &Block, uint64_t SharedBytes,
            std::span<void *> Arguments) {
  call("cuFuncSetAttribute", Kernel, DynamicSharedLimit, int(SharedBytes));
  call("cuLaunchKernel", Kernel, Grid[0], Grid[1], Grid[2], Block[0], Block[1],
       Block[2], unsigned(SharedBytes), Handle(), Arguments.data(), Handle());
  call("cuCtxSynchronize");
}

uint32_t patience() { return 5000; }

} // namespace warptidy::device::backend
