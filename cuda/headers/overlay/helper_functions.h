// A stand-in for helper_functions.h of the CUDA samples, for trees that lost
// it: the other helpers, image files and comparisons.
#pragma once
#include <algorithm>
#include <helper_string.h>
#include <helper_timer.h>
#include <iostream>
#include <vector>

template <class __T> bool sdkReadFile(const char *, __T **, unsigned *, bool);
template <class __T, class __S>
bool sdkWriteFile(const char *, const __T *, unsigned, __S, bool, bool = false);
template <class __T>
bool sdkLoadPGM(const char *, __T **, unsigned *, unsigned *);
template <class __T> bool sdkSavePGM(const char *, __T *, unsigned, unsigned);
template <class __T, class __S>
bool compareData(const __T *, const __T *, unsigned, __S, float);
bool sdkCompareL2fe(const float *, const float *, unsigned, float);
