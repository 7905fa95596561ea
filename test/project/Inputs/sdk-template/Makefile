# An SDK-template Makefile whose common.mk is long gone. A .cpp among the CUDA files misses the host flags:
# the stock common.mk leaves it on the link line, where it is compiled with no -O.
EXECUTABLE    := stats
CCFILES       :=
# The list goes on after a backslash.
CUFILES_sm_30 := fill.cu \
                 mean.cpp
include $(SDK)/common/common.mk
