// Threads that stay between jobs. One that ended would launch its pending statements, and so hide
// what they hide in a real pool.
#pragma once

#include <barrier>
#include <functional>
#include <thread>
#include <vector>

namespace test
{

class Crew
{
public:
  explicit Crew(int size) : meeting_(size + 1)
  {
    threads_.reserve(size);
    for (int number = 0; number != size; ++number)
      threads_.emplace_back([this, number] {
        for (meeting_.arrive_and_wait(); job_; meeting_.arrive_and_wait())
        {
          job_(number);
          meeting_.arrive_and_wait();
        }
      });
  }

  ~Crew()
  {
    job_ = nullptr;
    meeting_.arrive_and_wait();
  }

  Crew(Crew const&) = delete;
  Crew& operator=(Crew const&) = delete;

  /// Calls `job` on every thread at once, with its number, and waits for all.
  void run(std::function<void(int)> job)
  {
    job_ = std::move(job);
    meeting_.arrive_and_wait();
    meeting_.arrive_and_wait();
  }

private:
  std::barrier<> meeting_;
  std::function<void(int)> job_;
  std::vector<std::jthread> threads_;
};

} // namespace test
