warptidy_library(warptidyEditor OBJECT LINKS warptidyOptions warptidyPipeline)
configure_file(clangd.yaml ${WARPTIDY_DATA_DIR}/clangd.yaml COPYONLY)

# The files, not the targets: those would bring gRPC and a second, static copy of Clang.
get_target_property(daemon_parts clangDaemon INTERFACE_LINK_LIBRARIES)
string(REGEX MATCHALL "clang(Tidy[A-Za-z]*|IncludeCleaner|dSupport)" daemon_parts "${daemon_parts}")
list(PREPEND daemon_parts clangdMain clangDaemon clangQuery)
list(TRANSFORM daemon_parts REPLACE ".+" "$<TARGET_FILE:\\0>")

target_link_libraries(warptidyEditor INTERFACE
  -Wl,--whole-archive $<TARGET_FILE:clangDaemonTweaks> -Wl,--no-whole-archive ${daemon_parts})

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Seams.h)
file(READ Seams.h seams)
string(REGEX REPLACE "\"[ \n]+\"" "" seams "${seams}")
string(REGEX MATCHALL "_ZN[A-Za-z0-9_]+" seams "${seams}")
list(TRANSFORM seams PREPEND -Wl,--wrap=)
target_link_options(warptidyEditor INTERFACE ${seams})
