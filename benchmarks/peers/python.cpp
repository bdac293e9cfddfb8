// The other end is python_peers.py, which describes the messages.

#include "measure/process.hpp"
#include "peers/opencl.hpp"

#include <nlohmann/json.hpp>

namespace versus
{
namespace
{

using measure::Operation;
using nlohmann::json;

char const* python_name(Operation operation)
{
  switch (operation)
  {
  case Operation::cumsum: return "cumsum";
  case Operation::histogram:
  case Operation::one_bin_histogram: return "histogram";
  case Operation::fir: return "fir";
  case Operation::iir: return "iir";
  case Operation::convolution:
  case Operation::separable_convolution: return "convolution";
  case Operation::gaussian: return "gaussian";
  case Operation::cholesky_solve: return "cholesky";
  case Operation::hermitian_eigen: return "eigh";
  case Operation::singular_values: return "svdvals";
  case Operation::inverse: return "inv";
  case Operation::sort: return "sort";
  case Operation::radar_chain: return "chain";
  default: throw std::logic_error("the Python peers lack this operation");
  }
}

class Interpreter
{
public:
  explicit Interpreter(Peer_id id)
    : process_({"env", "CUDA_VISIBLE_DEVICES=" + cuda_uuid(), "python3", "-Wignore::FutureWarning",
                measure::this_program().replace_filename("python_peers.py"), name_of(id)})
  {}

  json receive()
  {
    auto const reply = json::parse(process_.read_line());
    if (reply.contains("error"))
      throw std::runtime_error(reply["error"].get<std::string>());
    return reply.at("result");
  }

  json ask(char const* request, json const& arguments, std::span<measure::Array const> arrays = {})
  {
    auto sizes = json::array();
    for (auto const& array : arrays)
      sizes.push_back(array.bytes);
    process_.write(json{{"request", request}, {"arguments", arguments}, {"bytes", sizes}}.dump() +
                   '\n');
    for (auto const& array : arrays)
      process_.write({array.as<char>(), array.bytes});
    return receive();
  }

private:
  measure::Process process_;
};

measure::Job job_of(std::shared_ptr<Interpreter> const& python, std::string const& method, int sets)
{
  python->ask("choose", {method, sets});
  return {[=](int calls) { return python->ask("batch", json::array({calls})).get<double>(); },
          [=](measure::Positions const& positions) {
            measure::Values values;
            for (auto const& parts : python->ask("read", json::array({positions})))
              values.emplace_back(parts.at(0).get<double>(), parts.at(1).get<double>());
            return values;
          }};
}

template <Peer_id Id>
Peer start_python()
try
{
  auto const python = std::make_shared<Interpreter>(Id);
  return {python->receive(), [=](measure::Problem const& problem) {
            auto const& work = problem.work;
            json const arguments{python_name(work.operation),
                                 {work.batch, work.rows, work.columns}};
            std::vector<Method> methods;
            for (std::string const name : python->ask("pose", arguments, problem.inputs))
              methods.push_back({name, std::bind_front(job_of, python, name)});
            return methods;
          }};
}
catch (std::runtime_error const& error)
{
  throw Absent(error.what());
}

Enrolment const python_peers[]{{Peer_id::jax, start_python<Peer_id::jax>},
                               {Peer_id::torch_compile, start_python<Peer_id::torch_compile>},
                               {Peer_id::pytorch, start_python<Peer_id::pytorch>},
                               {Peer_id::cupy, start_python<Peer_id::cupy>}};

} // namespace
} // namespace versus
