/* A client of libpmix: the ranks of each process set exchange their numbers in a fence that the others are not in. */
#include <pmix.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(pmix_status_t status) {
  if (status != PMIX_SUCCESS) exit(fprintf(stderr, "%s\n", PMIx_Error_string(status)));
}

static pmix_value_t *get(const pmix_proc_t *of, pmix_rank_t rank, const char *key) {
  pmix_proc_t proc = *of;
  pmix_value_t *value;
  proc.rank = rank;
  check(PMIx_Get(&proc, key, NULL, 0, &value));
  return value;
}

int main(void) {
  pmix_proc_t self, members[16];
  size_t count = 0, answers;
  uint32_t sum = 0;
  check(PMIx_Init(&self, NULL, 0));

  char *keys[] = {PMIX_QUERY_PSET_NAMES, NULL};
  pmix_query_t query = {.keys = keys};
  pmix_info_t *sets;
  check(PMIx_Query_info(&query, 1, &sets, &answers));

  char *own = get(&self, self.rank, PMIX_PSET_NAME)->data.string;
  for (pmix_rank_t rank = 0; rank < get(&self, PMIX_RANK_WILDCARD, PMIX_JOB_SIZE)->data.uint32; rank++) {
    if (!strcmp(own, get(&self, rank, PMIX_PSET_NAME)->data.string)) {
      members[count] = self;
      members[count++].rank = rank;
    }
  }

  pmix_value_t number = {.type = PMIX_UINT32, .data.uint32 = self.rank};
  pmix_info_t collect = {.key = PMIX_COLLECT_DATA, .value = {.type = PMIX_BOOL, .data.flag = true}};
  check(PMIx_Put(PMIX_GLOBAL, "number", &number));
  check(PMIx_Commit());
  check(PMIx_Fence(members, count, &collect, 1));
  for (size_t i = 0; i < count; i++) sum += get(&self, members[i].rank, "number")->data.uint32;
  printf("%u of %s: %s sums to %u\n", self.rank, sets[0].value.data.string, own, sum);
  return PMIx_Finalize(NULL, 0);
}
