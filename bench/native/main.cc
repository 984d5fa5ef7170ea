// The runner for the C API and the yardsticks: a job on each line in, a reply on each line out.
#include <exception>
#include <iostream>
#include <string>

#include "job.h"

int main() {
  bench::Jobs jobs;
  jobs.merge(bench::TableJobs());
  jobs.merge(bench::NamedJobs());
  jobs.merge(bench::SparseJobs());
  jobs.merge(bench::MemoryJobs());
  jobs.merge(bench::SliceJobs());
  jobs.merge(bench::EigenJobs());
  jobs.merge(bench::YardstickJobs());

  for (std::string line; std::getline(std::cin, line);) {
    try {
      bench::Job job(line);
      const auto found = jobs.find(job.Text("job"));
      if (found == jobs.end()) throw std::runtime_error("unknown job " + job.Text("job"));
      found->second(job);
      std::cout << "target=" << gbt_simd_target() << job.reply() << '\n' << std::flush;
    } catch (const std::exception& error) {
      std::cout << "error=" << error.what() << '\n' << std::flush;
    }
  }
}
