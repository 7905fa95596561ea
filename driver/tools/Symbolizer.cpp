#include "driver/tools/Tools.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/Symbolize/Symbolize.h"

using namespace llvm;

namespace warptidy {

int symbolizerMain(ArrayRef<const char *> Argv) {
  symbolize::LLVMSymbolizer Symbolizer;
  for (size_t Next = 1; Next + 1 < Argv.size(); Next += 2) {
    object::SectionedAddress At;
    if (!to_integer(Argv[Next + 1], At.Address, 10))
      return 1;
    const DIInliningInfo Frames =
        expectedToOptional(Symbolizer.symbolizeInlinedCode(Argv[Next], At))
            .value_or(DIInliningInfo());
    for (unsigned Depth = 0; Depth < Frames.getNumberOfFrames(); ++Depth) {
      const DILineInfo &Frame = Frames.getFrame(Depth);
      outs() << Frame.FileName << ':' << Frame.Line << ':' << Frame.Column
             << '\n';
    }
  }
  return 0;
}

} // namespace warptidy
