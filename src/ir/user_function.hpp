// The definitions behind the opcodes that clvsip::Function adds.
#pragma once

#include "ir/task.hpp"

#include <clvsip/function.hpp>

namespace vsip::impl
{

struct Function_definition
{
  Op op;
  User_loop loop;
  std::string body;
  Type result;
  std::vector<Type> parameters;
};

Function_definition const& definition_of(Op);

/// Each once, in the order of their first use.
std::vector<Function_definition const*> user_functions_in(Task const&);

} // namespace vsip::impl
