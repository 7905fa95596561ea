#include "emulator/api/Context.h"

namespace warptidy::emulator {

Context &context() {
  static Context &Instance = *new Context;
  return Instance;
}

} // namespace warptidy::emulator
