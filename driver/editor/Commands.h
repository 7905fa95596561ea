// The compile command of a file in the editor: what `warptidy check` would
// parse it with.

#ifndef WARPTIDY_DRIVER_EDITOR_COMMANDS_H
#define WARPTIDY_DRIVER_EDITOR_COMMANDS_H

#include "frontend/CudaHeaders.h"

namespace warptidy::editor {

/// Comes before clangd starts.
void useHeaders(CudaHeaders Chosen);

} // namespace warptidy::editor

#endif
