// Clang's runtime wrapper includes this cuRAND header and uses nothing in it.
// This empty one serves a toolkit that was installed without cuRAND.
