// Device IR for the functions of a unit that are whole, whatever errors the
// rest has. Clang by itself generates nothing after the first error, and old
// code nearly always lacks a header that only its host side needs.

#ifndef WARPTIDY_CONFIRM_WHOLEFUNCTIONS_H
#define WARPTIDY_CONFIRM_WHOLEFUNCTIONS_H

#include "frontend/Invocation.h"
#include "llvm/IR/Module.h"

namespace warptidy {

struct WholeFunctions {
  /// A function with an error in it is only declared here.
  std::unique_ptr<llvm::Module> IR;
  /// The unit's first error, with its place; empty if it has none.
  std::string FirstError;
};

llvm::Expected<WholeFunctions>
compileWholeFunctions(const Arguments &Args, llvm::StringRef File,
                      llvm::LLVMContext &Context);

} // namespace warptidy

#endif
