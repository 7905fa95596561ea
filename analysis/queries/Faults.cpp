#include "analysis/queries/Faults.h"

namespace warptidy {

std::pair<const clang::ValueDecl *, int64_t> placeIn(const MemoryObject &Object,
                                                     int64_t Offset) {
  std::pair Nearest(Object.Decl, Offset);
  for (const auto &[Start, Parameter] : Object.Parts)
    if (Start <= Offset &&
        (Nearest.second < 0 || Offset - Start < Nearest.second))
      Nearest = {Parameter, Offset - Start};
  return Nearest;
}

std::pair<const clang::ValueDecl *, int64_t> Race::place() const {
  return placeIn(*Later->Object, Offset);
}

} // namespace warptidy
