// Spares the parser the parts of the large libraries that no check reads.

#ifndef WARPTIDY_FRONTEND_ABRIDGING_H
#define WARPTIDY_FRONTEND_ABRIDGING_H

#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"

namespace warptidy {

/// Keeps the parser out of the library functions that no check follows.
class BodySkipper : public clang::MultiplexConsumer {
public:
  using MultiplexConsumer::MultiplexConsumer;

  bool shouldSkipFunctionBody(clang::Decl *Declared) override;
};

/// Leaves out whole headers: the backends of Thrust's algorithms, which only
/// skipped bodies call, and the parts of `cub.cuh` and the narrow floats that
/// \p UserText does not name. Sets \p Abridged if it does. A wrong guess shows
/// as code that does not compile.
void abridgeHeaders(clang::Preprocessor &PP, llvm::StringRef UserText,
                    bool &Abridged);

} // namespace warptidy

#endif
