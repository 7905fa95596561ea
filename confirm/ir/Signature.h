// What a kernel takes, read from its debug information: parameters, device
// variables, and the numbers and pointers inside each.

#ifndef WARPTIDY_CONFIRM_IR_SIGNATURE_H
#define WARPTIDY_CONFIRM_IR_SIGNATURE_H

#include "confirm/job/Job.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Function.h"

namespace warptidy::device {

struct Layout {
  uint64_t Size = 1;
  std::vector<Member> Members;
  /// For each member; null unless it points at something known.
  std::vector<const llvm::DIType *> Pointees;
  /// It is small enough for all members to be listed.
  bool IsComplete = true;
};

/// For `void`, that of an `int`.
Layout layoutOf(const llvm::DIType *Type);

/// A parameter or a device variable.
struct Input {
  std::string Name;
  uint64_t Size;
  /// Of the whole, or for a variable that is an array, of one element.
  Layout Element;
  std::string Symbol = {};
  /// The source gives it a value other than zero, or the host never sets it.
  bool IsInitialised = false;
};

struct Signature {
  /// As the source spells it, without template arguments.
  std::string Name;
  std::vector<Input> Parameters, Variables;
  bool UsesImages = false;
};

llvm::Expected<Signature> signatureOf(const llvm::Function &Kernel);

/// Names the buffers of \p Launch after the pointers that lead to them.
void addViews(const Signature &Kernel, LaunchData &Launch);

/// The first function that \p Root reaches that has no body and is no built-in.
const llvm::Function *findUndefined(const llvm::Function &Root);
/// Whether the host or an earlier launch may have set it.
bool outlivesLaunch(const llvm::GlobalVariable &Variable);
/// Whether it reads or writes a texture or a surface.
bool isImageAccess(const llvm::Instruction &Step);

} // namespace warptidy::device

#endif
