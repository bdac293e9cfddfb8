#include "ir/user_function.hpp"

#include "support/fork_guard.hpp"

#include <algorithm>
#include <deque>
#include <limits>
#include <stdexcept>

namespace vsip::impl
{
namespace
{

constexpr std::size_t first_opcode = static_cast<std::size_t>(Op::first_of_user);
constexpr std::size_t max_functions =
    std::numeric_limits<std::underlying_type_t<Op>>::max() - first_opcode;

struct Definitions
{
  Mutex mutex;
  std::deque<Function_definition> all;
};

Definitions& definitions() { return the_only<Definitions>(); }

/// The faults that would still compile.
void check_body(std::string_view body)
{
  if (body.find("return") == std::string_view::npos)
    throw std::invalid_argument("clvsip::Function: the OpenCL C has no return statement.");
  for (auto at = body.find('#'); at != std::string_view::npos; at = body.find('#', at + 1))
    if (auto const word = body.substr(std::min(body.find_first_not_of(" \t", at + 1), body.size()));
        word.starts_with("define") || word.starts_with("undef"))
      throw std::invalid_argument("clvsip::Function: a macro in the OpenCL C would change the rest "
                                  "of the kernel. Use a constant or a variable.");
}

} // namespace

Op define_function(User_loop loop, std::string_view body, Type result,
                   std::span<Type const> parameters)
{
  check_body(body);
  auto& [mutex, all] = definitions();
  std::scoped_lock const lock(mutex);
  auto const same = std::ranges::find_if(all, [&](Function_definition const& known) {
    return known.loop == loop && known.body == body && known.result == result &&
           std::ranges::equal(known.parameters, parameters);
  });
  if (same != all.end())
    return same->op;
  if (all.size() == max_functions)
    throw std::length_error("clvsip::Function: the process has defined too many different "
                            "functions. Pass values that change as arguments.");
  all.push_back({static_cast<Op>(first_opcode + all.size()),
                 loop,
                 std::string(body),
                 result,
                 {parameters.begin(), parameters.end()}});
  return all.back().op;
}

Function_definition const& definition_of(Op op)
{
  auto& [mutex, all] = definitions();
  std::scoped_lock const lock(mutex);
  return all.at(static_cast<std::size_t>(op) - first_opcode);
}

std::vector<Function_definition const*> user_functions_in(Task const& task)
{
  std::vector<Function_definition const*> found;
  for_each_stage(task, [&](Stage const& stage, int) {
    for (auto const& node : stage.nodes)
      if (is_users(node.op) &&
          std::ranges::find(found, node.op, &Function_definition::op) == found.end())
        found.push_back(&definition_of(node.op));
  });
  return found;
}

} // namespace vsip::impl
