#include "cuda/Dim3.h"
#include "llvm/ADT/SmallVector.h"

using namespace llvm;

namespace warptidy {

std::string Dim3::str() const {
  std::string Text = std::to_string(X);
  if (Y > 1 || Z > 1)
    Text += "x" + std::to_string(Y);
  if (Z > 1)
    Text += "x" + std::to_string(Z);
  return Text;
}

Expected<Dim3> parseBlockShape(StringRef Text) {
  SmallVector<StringRef, 3> Parts;
  Text.split(Parts, ',');
  unsigned Extents[] = {1, 1, 1};
  for (size_t I = 0; I < Parts.size(); ++I)
    if (I >= 3 || Parts[I].trim().getAsInteger(10, Extents[I]) ||
        Extents[I] == 0)
      return createStringError("'" + Text +
                               "' is not a block shape: expected X[,Y[,Z]], "
                               "each a positive number");
  if (1.0 * Extents[0] * Extents[1] * Extents[2] > MaxBlockThreads)
    return createStringError("a block of '" + Text + "' has more than " +
                             Twine(MaxBlockThreads) + " threads");
  return Dim3{Extents[0], Extents[1], Extents[2]};
}

} // namespace warptidy
