/* Loaded by LD_PRELOAD, this makes every sync of a program take SYNC_MS milliseconds longer. */

#define _GNU_SOURCE
#include <sys/syscall.h>
#include <unistd.h>

static int slowly(long call, int file) {
  usleep(SYNC_MS * 1000);
  return syscall(call, file);
}

int fsync(int file) { return slowly(SYS_fsync, file); }

int fdatasync(int file) { return slowly(SYS_fdatasync, file); }
