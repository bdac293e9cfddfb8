// Answers that take too long to find each time.
#pragma once

#include <map>
#include <mutex>

namespace vsip::impl
{

/// `find()`, computed once for each key and each place that calls this. The answer is never moved
/// or destroyed, so its address may stand for it.
template <typename Key, typename Find>
auto const& remembered(Key key, Find find)
{
  struct Memo
  {
    std::mutex mutex;
    std::map<Key, std::invoke_result_t<Find>> answers;
  };
  static auto& memo = *new Memo;

  std::scoped_lock const lock(memo.mutex);
  auto found = memo.answers.find(key);
  if (found == memo.answers.end())
    found = memo.answers.emplace(key, find()).first;
  return found->second;
}

} // namespace vsip::impl
