#include "confirm/ir/ArrayProbes.h"
#include "confirm/job/Plan.h"
#include "emulator/retarget/Ir.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace warptidy::device {

Value *asNumber(IRBuilderBase &B, Value *Address) {
  return B.CreatePtrToInt(B.CreateAddrSpaceCast(Address, B.getPtrTy()),
                          B.getInt64Ty());
}

/// All `extern __shared__` arrays are one, so any of them serves for all.
static GlobalVariable *findSharedArray(Module &Code, StringRef Name) {
  GlobalVariable *Dynamic = nullptr;
  for (GlobalVariable &Each : Code.globals()) {
    if (Each.getAddressSpace() != NVPTXAS::ADDRESS_SPACE_SHARED)
      continue;
    if (emulator::sourceNameOf(Each.getName()) == Name)
      return &Each;
    Dynamic = Each.isDeclaration() ? &Each : Dynamic;
  }
  return Dynamic;
}

/// The one array that \p Address points into, if it can be the finding's.
static Value *arrayOf(Value *Address, const GlobalVariable *Shared) {
  const auto Objects = emulator::objectsOf(Address);
  if (Objects.size() != 1)
    return nullptr;
  const auto *Variable = dyn_cast<GlobalVariable>(Objects[0]);
  const bool IsWanted =
      Variable ? Variable == Shared ||
                     (Shared && Shared->isDeclaration() &&
                      Variable->isDeclaration() &&
                      Variable->getAddressSpace() == Shared->getAddressSpace())
               : isa<AllocaInst>(Objects[0]);
  return IsWanted ? const_cast<Value *>(Objects[0]) : nullptr;
}

static uint64_t extentOf(const Value &Array, const DataLayout &Layout) {
  if (const auto *Local = dyn_cast<AllocaInst>(&Array))
    return Local->getAllocationSize(Layout).value_or(TypeSize::getZero());
  const auto &Variable = cast<GlobalVariable>(Array);
  return Variable.isDeclaration()
             ? DynamicExtent
             : Layout.getTypeAllocSize(Variable.getValueType()).getFixedValue();
}

Error watchArray(Instruction &Step, const PtxCall &Ptx, const Target &Wanted,
                 function_ref<Value *(ProbeSite)> AddSite) {
  const bool NotesWrites = Wanted.Asks == Question::Unwritten;
  if (NotesWrites && any_of(Ptx.Statements, [](const PtxStatement &Each) {
        return any_of(Each.Opcode, [](StringRef Part) {
          return Part.starts_with("shared");
        });
      }))
    return createStringError("its inline PTX may write shared memory unseen");
  const auto Accesses = emulator::accessesOf(Step);
  if (Accesses.empty())
    return Error::success();
  GlobalVariable *Shared = findSharedArray(*Step.getModule(), Wanted.Object);
  const std::optional<unsigned> Line = lineWithin(Step, Wanted.Spans.front());
  IRBuilder<> B(&Step);
  for (const emulator::InstructionAccess &Each : Accesses) {
    const auto OffsetIn = [&](Value *Array) {
      return B.CreateSub(asNumber(B, Each.Address), asNumber(B, Array));
    };
    const auto Size = [&] {
      return B.CreateZExtOrTrunc(Each.Size, B.getInt32Ty());
    };
    const auto Site = [&] {
      return AddSite({!Each.Writes ? ProbeSite::Read
                      : Each.Reads ? ProbeSite::Atomic
                                   : ProbeSite::Write,
                      *Line, false, false, Wanted.Object});
    };
    Value *Array = Line && Each.Writes != Wanted.LaterReads
                       ? arrayOf(Each.Address, Shared)
                       : nullptr;
    if (!NotesWrites && Array)
      probe(B, "Bounds",
            {Site(), OffsetIn(Array), Size(),
             B.getInt64(extentOf(*Array, Step.getDataLayout()))});
    if (NotesWrites && Each.Reads && isa_and_nonnull<GlobalVariable>(Array))
      probe(B, "Read", {Site(), OffsetIn(Array)});
    if (NotesWrites && Each.Writes && Shared)
      probe(B, "Written", {OffsetIn(Shared), Size()});
  }
  return Error::success();
}

} // namespace warptidy::device
