/* Stands between a program and MPI, and spoils every message that is long enough to hold a task. */
#include <mpi.h>
#include <stdint.h>
#include <stdlib.h>

int MPI_Issend(const void* words, int count, MPI_Datatype type, int to, int tag, MPI_Comm all,
               MPI_Request* request) {
  if (count > 8 && getenv("CUT") != NULL) count -= 2;
  if (count > 8 && getenv("FLIP") != NULL) ((uint64_t*)words)[6] ^= 16;
  return PMPI_Issend(words, count, type, to, tag, all, request);
}
