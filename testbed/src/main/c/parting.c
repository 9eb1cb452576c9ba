/* A client of libpmix that has its last words printed as Open MPI 5 has its help, and exits at once. */
#include <pmix.h>
#include <unistd.h>

int main(void) {
  pmix_proc_t self;
  pmix_info_t words = {.key = PMIX_LOG_STDERR, .value = {.type = PMIX_STRING, .data.string = "parting words"}};
  if (PMIx_Init(&self, NULL, 0) != PMIX_SUCCESS) return 1;
  PMIx_Log(&words, 1, NULL, 0);
  _exit(14);
}
