// The device that a runner works on. One runner is linked with the GPU's
// definitions and one with the emulator's. All throw a std::runtime_error.

#ifndef WARPTIDY_CONFIRM_RUNNER_BACKEND_H
#define WARPTIDY_CONFIRM_RUNNER_BACKEND_H

#include "confirm/job/Job.h"
#include <optional>
#include <span>

namespace warptidy::device::backend {

using Address = uint64_t;

/// Gives the device's name.
std::string open();
/// 75 for sm_75, once it is open.
uint32_t architecture();
void load(const std::string &Ptx);

Address allocate(uint64_t Size);
/// Nothing if the kernel does not use that variable.
std::optional<Address> variable(const std::string &Symbol);
void write(Address To, const void *From, uint64_t Size);
void read(void *To, Address From, uint64_t Size);

uint64_t staticSharedBytes();
/// Returns when the kernel has ended.
void launch(const Shape &Grid, const Shape &Block, uint64_t SharedBytes,
            std::span<void *> Arguments);

/// How often a waiting thread must try before no other can still be on its way.
uint32_t patience();

} // namespace warptidy::device::backend

#endif
