#include "checkers/common/RunObserver.h"

namespace warptidy {

static thread_local RunObserver *Current = nullptr;

RunObserver::RunObserver() { Current = this; }
RunObserver::~RunObserver() { Current = nullptr; }
RunObserver *RunObserver::current() { return Current; }

} // namespace warptidy
