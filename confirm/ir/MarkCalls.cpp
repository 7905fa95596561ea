#include "confirm/ir/MarkCalls.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace warptidy::device {

static void mark(BasicBlock::iterator Before, int64_t Number) {
  IRBuilder<> B(Before->getParent(), Before);
  B.CreateCall(Before->getModule()->getOrInsertFunction(
                   "warptidyMarkCall", B.getVoidTy(), B.getInt64Ty()),
               B.getInt64(Number));
}

void markCalls(Module &Host, ArrayRef<CallPlace> Places) {
  for (const CallPlace &Place : Places) {
    std::vector<CallBase *> OnLine, InColumn;
    for (Function &Code : Host)
      for (Instruction &Step : instructions(Code))
        if (auto *Call = dyn_cast<CallBase>(&Step);
            Call && !isa<IntrinsicInst>(Call) &&
            Call->getCalledOperand()->getName() != "warptidyMarkCall" &&
            lineWithin(Step, Place.Line)) {
          OnLine.push_back(Call);
          if (Step.getDebugLoc().getCol() == Place.Column)
            InColumn.push_back(Call);
        }
    // Inside a macro's arguments the columns need not agree.
    for (CallBase *Call : InColumn.empty() ? OnLine : InColumn) {
      mark(Call->getIterator(), Place.Number);
      if (auto *Invoke = dyn_cast<InvokeInst>(Call))
        mark(Invoke->getNormalDest()->getFirstInsertionPt(), -1);
      else
        mark(std::next(Call->getIterator()), -1);
    }
  }
}

} // namespace warptidy::device
