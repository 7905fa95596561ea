#include "emulator/retarget/Ir.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace warptidy::emulator {

SmallString<0> emitCode(Module &IR, TargetMachine &Machine,
                        CodeGenFileType Form) {
  SmallString<0> Code;
  raw_svector_ostream Out(Code);
  legacy::PassManager Passes;
  Machine.addPassesToEmitFile(Passes, Out, nullptr, Form);
  Passes.run(IR);
  return Code;
}

std::vector<const GlobalObject *>
reachableFrom(const Function &Root, std::optional<StringRef> Avoided) {
  SetVector<const User *> Seen;
  const auto AddOperands = [&](const User &From) {
    for (const Value *Operand : From.operands())
      if (isa_and_present<Constant>(Operand) && !isa<ConstantData>(Operand))
        Seen.insert(cast<Constant>(Operand));
  };
  Seen.insert(&Root);
  std::vector<const GlobalObject *> Objects;
  for (size_t Next = 0; Next < Seen.size();) {
    const User *Each = Seen[Next++];
    if (Avoided && Each->getName().starts_with(*Avoided))
      continue;
    AddOperands(*Each);
    if (const auto *Object = dyn_cast<GlobalObject>(Each))
      Objects.push_back(Object);
    if (const auto *Callee = dyn_cast<Function>(Each))
      for (const Instruction &Step : instructions(Callee))
        AddOperands(Step);
  }
  return Objects;
}

StringRef withoutScope(StringRef Name) {
  return Name.substr(Name.rfind(':') + 1);
}

std::string sourceNameOf(StringRef Symbol) {
  return withoutScope(demangle(Symbol)).str();
}

} // namespace warptidy::emulator
