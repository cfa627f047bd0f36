// The machine that the command runs on.
#pragma once

#include <sys/resource.h>

#include <string>

namespace beans::driver {

// The CPUs that this process may use.
unsigned available_cpus();
std::string processor_name();
std::string system_name();

double cpu_seconds_of(const rusage& usage);

// How much of this process's CPUs others use, from its construction on.
class LoadMeter {
 public:
  LoadMeter();
  // On average. A hypervisor's share counts too.
  double busy_cpus() const;

 private:
  double start_;
  double foreign_at_start_;
};

}  // namespace beans::driver
