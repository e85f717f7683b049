// Preloaded by test_disks.py: flock and fsync fail with the errno that the environment names.
#include <errno.h>
#include <stdlib.h>

static int fail_as(const char* variable) {
  const char* cause = getenv(variable);
  if (cause == NULL) return 0;
  errno = atoi(cause);
  return -1;
}

int flock(int descriptor, int operation) {
  return fail_as("FLOCK_ERRNO");
}

int fsync(int descriptor) {
  return fail_as("FSYNC_ERRNO");
}
