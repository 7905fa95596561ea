// warptidy-clangd: clangd with the checks linked in, and with one more option.

#ifndef WARPTIDY_DRIVER_EDITOR_SERVER_H
#define WARPTIDY_DRIVER_EDITOR_SERVER_H

namespace warptidy {

int languageServerMain(int Argc, char **Argv);

} // namespace warptidy

#endif
