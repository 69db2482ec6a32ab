/* Included first, this makes clang with MinGW's headers take the MSVC branches of the kernels. See .ci/platforms.
 * The system's headers come before the change of identity, because they cannot do without it. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <immintrin.h>
#include <intrin.h>
#include <math.h>
#include <stdint.h>

#define __INTRIN_H /* or clang would add its own <intrin.h> to that of MinGW */
#pragma push_macro("__GNUC__")
#pragma push_macro("__clang__")
#undef __GNUC__
#undef __clang__
#define _MSC_VER 1930
#undef __forceinline
#define __forceinline inline __attribute__((always_inline))
#include "cpu.h"
#undef _MSC_VER
#pragma pop_macro("__GNUC__")
#pragma pop_macro("__clang__")
