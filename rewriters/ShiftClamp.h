// Makes a shift give the GPU's result for every count and on both sides: with a
// helper function, or with a test of the count where no helper can go.

#ifndef WARPTIDY_REWRITERS_SHIFTCLAMP_H
#define WARPTIDY_REWRITERS_SHIFTCLAMP_H

#include "rewriters/Repair.h"
#include "rewriters/ShiftText.h"
#include "rewriters/WrittenShift.h"

namespace warptidy {

class ShiftClamp {
public:
  /// \p HelperHeader is included for the helpers, unless it is empty.
  ShiftClamp(const WrittenShift &Shift, llvm::StringRef HelperHeader,
             Outlines &Files);

  /// \p Wide is an unsigned or non-negative 64-bit operand for the written one.
  Repair repair(const std::optional<std::string> &Wide = std::nullopt) const;

private:
  bool mayBeReadAsC() const;
  bool includesHelperHeader() const;
  std::string obstacleToHelpers() const;
  Repair callHelper(const std::optional<std::string> &Wide) const;
  Repair testCount(const std::optional<std::string> &Wide) const;
  Repair replaceBy(llvm::StringRef Code, std::string Description) const;

  const WrittenShift &Shift;
  ShiftText Text;
  llvm::StringRef HelperHeader;
  Outlines &Files;
  const clang::ASTContext &AST;
  llvm::StringRef FileName;

  // Each of these holds if it does for any copy.
  bool LeftWrites = false, CountWrites = false;
  /// The count and the left operand's address, or value, affect each other.
  bool AddressNeedsOrder = false, ValueNeedsOrder = false;
  bool IsMember = false, IsVolatile = false, RefusesReference = false;
  bool NeedsPromotion = false;
};

} // namespace warptidy

#endif
