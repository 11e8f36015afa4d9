// Compiled for each of the two linkages.
#include "runtime/platform/linkage.h"

BELAY_DECLARE_REAL(pthread_create);
BELAY_DECLARE_REAL(pthread_join);

namespace belay::runtime {

int createPlainThread(pthread_t* handle, const pthread_attr_t* attributes, void* (*routine)(void*), void* argument) {
  return BELAY_REAL(pthread_create)(handle, attributes, routine, argument);
}

int joinPlainThread(pthread_t handle, void** result) { return BELAY_REAL(pthread_join)(handle, result); }

}  // namespace belay::runtime
