// The name that cuSPARSE had while it kept two APIs.
// It declares the same functions.
#include <cusparse.h>
