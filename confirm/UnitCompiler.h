// Compiles one unit of a run for experiments, without a word to the terminal.

#ifndef WARPTIDY_CONFIRM_UNITCOMPILER_H
#define WARPTIDY_CONFIRM_UNITCOMPILER_H

#include "checkers/common/Claim.h"
#include "confirm/WholeFunctions.h"
#include "emulator/compiler/Builder.h"

namespace warptidy {

class UnitCompiler {
public:
  static llvm::Expected<std::unique_ptr<UnitCompiler>>
  create(const BuildCommand &Command, llvm::StringRef CudaPath);

  /// The unit's device code, with what each of \p Claims is about in it.
  /// \p Texts are all of the user's files that the unit reads. \p Architecture
  /// is 75 for sm_75.
  llvm::Expected<WholeFunctions>
  compileKernels(llvm::ArrayRef<const Claim *> Claims, const FileTexts &Texts,
                 unsigned Architecture);
  /// An object for the whole program. \p EditHost needs it compiled as CUDA.
  llvm::Expected<std::string>
  compileObject(llvm::function_ref<void(llvm::Module &)> EditHost,
                bool Detects);

  Builder &tools() { return *Tools; }
  /// Runs \p Step. If it fails, the error is the first one that a tool printed.
  llvm::Error quietly(llvm::function_ref<llvm::Error()> Step);

private:
  UnitCompiler(BuildCommand Command, EmulationOptions Options)
      : Command(std::move(Command)), Options(std::move(Options)) {}

  BuildCommand Command;
  EmulationOptions Options;
  std::unique_ptr<Builder> Tools;
  llvm::LLVMContext Context;
};

} // namespace warptidy

#endif
