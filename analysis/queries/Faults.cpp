#include "analysis/queries/Faults.h"

namespace warptidy {

std::pair<const clang::ValueDecl *, int64_t> Race::place() const {
  std::pair Nearest(Later->Object->Decl, Offset);
  for (const auto &[Start, Parameter] : Later->Object->Parts)
    if (Start <= Offset &&
        (Nearest.second < 0 || Offset - Start < Nearest.second))
      Nearest = {Parameter, Offset - Start};
  return Nearest;
}

} // namespace warptidy
