// The base of the checks that ask the abstract run of host code. One run of the
// translation unit serves all of them.

#ifndef WARPTIDY_CHECKERS_COMMON_HOSTFAULTCHECK_H
#define WARPTIDY_CHECKERS_COMMON_HOSTFAULTCHECK_H

#include "analysis/streams/HostFaults.h"
#include "checkers/common/HostCheck.h"

namespace warptidy {

class HostFaultCheck : public HostCheck {
public:
  using HostCheck::HostCheck;

protected:
  /// Nothing if the fault is another check's.
  virtual std::optional<Finding> word(const HostFault &Fault) const = 0;

  /// At the fault's later side, with the notes that all kinds have.
  static Finding begin(const HostFault &Fault, std::string Message);
  /// "the host", "kernel 'fill'" or "'cudaMemcpyAsync'".
  static std::string nameOf(const Toucher &Who);

private:
  void checkUnit(clang::ASTContext &AST, UnseenCode &) final;

  std::shared_ptr<const std::vector<HostFault>> Faults;
};

} // namespace warptidy

#endif
