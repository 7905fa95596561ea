// How a command ends. docs/usage.md gives the meanings.

#ifndef WARPTIDY_SUPPORT_EXITSTATUS_H
#define WARPTIDY_SUPPORT_EXITSTATUS_H

namespace warptidy {

enum class ExitStatus { Clean = 0, Findings = 1, BadInput = 2, Skipped = 3 };

} // namespace warptidy

#endif
