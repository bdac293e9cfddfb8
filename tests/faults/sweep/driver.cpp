#include "faults/sweep/driver.hpp"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <dlfcn.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <utility>

/// The loader's function of that name.
#define REAL(name)                                                                                 \
  ([] {                                                                                            \
    static auto* const next = reinterpret_cast<decltype(&name)>(dlsym(RTLD_NEXT, #name));          \
    return next;                                                                                   \
  }())

namespace sweep
{
namespace
{

constexpr unsigned bit(Fault fault) { return 1U << static_cast<unsigned>(fault); }

/// Counting the references to a sound object cannot fail on a sound device.
constexpr unsigned counting = bit(Fault::loss);
constexpr unsigned ordinary = counting | bit(Fault::no_memory) | bit(Fault::error);
constexpr unsigned allocating = ordinary | bit(Fault::full_memory);
constexpr unsigned working = ordinary | bit(Fault::dropped_command);

/// The bytes of each argument. Those of local memory have only a size.
struct Argument
{
  std::size_t size;
  std::vector<char> value;
  cl_mem buffer;
};

using Arguments = std::map<cl_uint, Argument>;

/// A command that has been accepted, and has yet to reach the real driver.
struct Held_command
{
  cl_command_queue queue;
  std::vector<cl_mem> buffers;
  std::function<cl_int()> enqueue;
};

struct State
{
  /// For the numbering. Only builds are ever made by two threads at once.
  std::mutex mutex;
  bool was_called = false;
  bool is_numbering = false;
  std::vector<Call> calls;
  Fault fault = Fault::none;
  std::size_t target = 0;
  bool is_lost = false;
  bool is_full = false;
  bool has_cast_doubt = false;

  std::set<cl_mem> buffers;
  /// Those that have no memory behind them.
  std::set<cl_mem> hollow_buffers;
  std::map<cl_kernel, Arguments> arguments;

  /// The queues whose failure has not been reported yet, and the commands that came after it.
  std::set<cl_command_queue> failing_queues;
  std::set<cl_event> failed_events;

  /// A user event could not hold them back: setting one hangs PoCL's device without threads.
  std::vector<Held_command> backlog;
};

State& state()
{
  static auto& only = *new State; // calls come before main() and after it
  return only;
}

/// Numbers a call, and returns what is to happen to it.
Fault fate_of(char const* function, unsigned faults)
{
  auto& s = state();
  std::scoped_lock const lock(s.mutex);
  s.was_called = true;
  auto fate = Fault::none;
  if (s.is_numbering)
  {
    fate = s.calls.size() == s.target ? s.fault : Fault::none;
    s.calls.push_back({function, faults});
  }
  s.is_lost |= fate == Fault::loss;
  s.is_full |= fate == Fault::full_memory;
  s.has_cast_doubt |= fate == Fault::loss || fate == Fault::dropped_command;
  return s.is_lost ? Fault::loss : fate;
}

cl_int status_for(Fault fate, cl_int no_memory = CL_OUT_OF_HOST_MEMORY,
                  cl_int error = CL_INVALID_OPERATION)
{
  return fate == Fault::loss        ? CL_OUT_OF_RESOURCES
         : fate == Fault::no_memory ? no_memory
         : fate == Fault::error     ? error
                                    : CL_SUCCESS;
}

/// For a call whose failure might be that of an earlier command.
cl_int doubtful(cl_int status)
{
  state().has_cast_doubt |= status != CL_SUCCESS;
  return status;
}

template <typename Handle>
Handle refused(cl_int status, cl_int* result)
{
  if (result)
    *result = status;
  return nullptr;
}

void hold_back(Held_command command)
{
  REAL(clRetainCommandQueue)(command.queue);
  std::ranges::for_each(command.buffers, REAL(clRetainMemObject));
  state().backlog.push_back(std::move(command));
}

/// One at a time, in the order of their calls, which satisfies every wait list.
void let_commands_run()
{
  for (auto const& command : std::exchange(state().backlog, {}))
  {
    if (auto const status = command.enqueue())
    {
      std::cout << "the driver refused a command, with " << status << '\n' << std::flush;
      std::abort();
    }
    REAL(clFinish)(command.queue);
    std::ranges::for_each(command.buffers, REAL(clReleaseMemObject));
    REAL(clReleaseCommandQueue)(command.queue);
  }
}

bool any_failed(cl_uint count, cl_event const* events)
{
  return std::ranges::any_of(std::span(events, count),
                             [](cl_event event) { return state().failed_events.contains(event); });
}

cl_int finish(cl_command_queue queue)
{
  let_commands_run();
  auto const status = REAL(clFinish)(queue);
  return state().failing_queues.erase(queue) != 0 ? CL_OUT_OF_RESOURCES : status;
}

bool is_hollow(cl_mem buffer) { return state().hollow_buffers.contains(buffer); }

struct Command
{
  cl_command_queue queue;
  cl_uint wait_count;
  cl_event const* wait_list;
  cl_event* event;
  std::vector<cl_mem> buffers = {};
  bool blocks = false;
};

/// `enqueue` makes the real call later, with no events. The caller's event is that of a marker.
cl_int submit(Fault fate, Command const& command, std::function<cl_int()> enqueue = {})
{
  auto& s = state();
  if (auto const status = status_for(fate, CL_MEM_OBJECT_ALLOCATION_FAILURE))
    return command.blocks && fate == Fault::error ? doubtful(status) : status;
  if (s.is_full && std::ranges::any_of(command.buffers, is_hollow))
    return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  if (auto const status = REAL(clEnqueueMarkerWithWaitList)(command.queue, command.wait_count,
                                                            command.wait_list, command.event))
    return status;

  bool const is_dropped = fate == Fault::dropped_command;
  if (is_dropped || any_failed(command.wait_count, command.wait_list))
    s.failing_queues.insert(command.queue);
  if (enqueue && !is_dropped)
    hold_back({command.queue, command.buffers, std::move(enqueue)});
  if (command.event && s.failing_queues.contains(command.queue))
  {
    REAL(clRetainEvent)(*command.event); // or a later event could have its address
    s.failed_events.insert(*command.event);
  }
  return command.blocks ? finish(command.queue) : CL_SUCCESS;
}

template <typename T>
std::vector<T> copy_of(T const* values, std::size_t count)
{
  return values ? std::vector<T>(values, values + count) : std::vector<T>();
}

template <typename T>
T const* data_or_null(std::vector<T> const& values)
{
  return values.empty() ? nullptr : values.data();
}

bool was_numbering = false;

} // namespace

void arm(Fault fault, std::size_t call)
{
  state().calls.clear();
  state().fault = fault;
  state().target = call;
  state().is_numbering = true;
}

void disarm() { state().is_numbering = state().is_full = false; }
std::vector<Call> const& calls() { return state().calls; }
bool was_called() { return state().was_called; }
bool is_short_of_memory() { return state().fault == Fault::full_memory; }
bool has_cast_doubt() { return state().has_cast_doubt; }

Application_calls::Application_calls()
{
  was_numbering = std::exchange(state().is_numbering, false);
}

Application_calls::~Application_calls() { state().is_numbering = was_numbering; }

} // namespace sweep

using namespace sweep;
using std::size_t;

// The calls that are only ever refused.

#define RETURNS_STATUS(faults, name, parameters, arguments)                                        \
  cl_int name parameters                                                                           \
  {                                                                                                \
    auto const status = status_for(fate_of(#name, faults));                                        \
    return status != CL_SUCCESS ? status : REAL(name) arguments;                                   \
  }

#define RETURNS_HANDLE(Handle, name, parameters, arguments)                                        \
  Handle name parameters                                                                           \
  {                                                                                                \
    auto const status = status_for(fate_of(#name, ordinary));                                      \
    return status != CL_SUCCESS ? refused<Handle>(status, result) : REAL(name) arguments;          \
  }

#define COUNTED(Kind, Handle)                                                                      \
  RETURNS_STATUS(counting, clRetain##Kind, (Handle handle), (handle))                              \
  RETURNS_STATUS(counting, clRelease##Kind, (Handle handle), (handle))

#define QUERY(name, Handle)                                                                        \
  RETURNS_STATUS(ordinary, name,                                                                   \
                 (Handle handle, cl_uint what, size_t room, void* to, size_t* size),               \
                 (handle, what, room, to, size))

COUNTED(CommandQueue, cl_command_queue)
COUNTED(Context, cl_context)
COUNTED(Event, cl_event)
COUNTED(Kernel, cl_kernel)
COUNTED(MemObject, cl_mem)
COUNTED(Program, cl_program)
COUNTED(Device, cl_device_id)

QUERY(clGetCommandQueueInfo, cl_command_queue)
QUERY(clGetContextInfo, cl_context)
QUERY(clGetDeviceInfo, cl_device_id)
QUERY(clGetEventProfilingInfo, cl_event)
QUERY(clGetMemObjectInfo, cl_mem)
QUERY(clGetPlatformInfo, cl_platform_id)
QUERY(clGetProgramInfo, cl_program)

RETURNS_STATUS(ordinary, clGetPlatformIDs, (cl_uint room, cl_platform_id* to, cl_uint* count),
               (room, to, count))
RETURNS_STATUS(ordinary, clGetDeviceIDs,
               (cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id* to,
                cl_uint* count),
               (platform, type, room, to, count))
RETURNS_STATUS(ordinary, clGetKernelWorkGroupInfo,
               (cl_kernel kernel, cl_device_id device, cl_uint what, size_t room, void* to,
                size_t* size),
               (kernel, device, what, room, to, size))
RETURNS_STATUS(ordinary, clSetMemObjectDestructorCallback,
               (cl_mem buffer, void (*callback)(cl_mem, void*), void* data),
               (buffer, callback, data))
RETURNS_STATUS(ordinary, clEnqueueUnmapMemObject,
               (cl_command_queue queue, cl_mem buffer, void* address, cl_uint count,
                cl_event const* list, cl_event* event),
               (queue, buffer, address, count, list, event))

RETURNS_HANDLE(cl_context, clCreateContext,
               (cl_context_properties const* properties, cl_uint count, cl_device_id const* devices,
                void (*callback)(char const*, void const*, size_t, void*), void* data,
                cl_int* result),
               (properties, count, devices, callback, data, result))
RETURNS_HANDLE(cl_command_queue, clCreateCommandQueue,
               (cl_context context, cl_device_id device, cl_command_queue_properties properties,
                cl_int* result),
               (context, device, properties, result))
RETURNS_HANDLE(cl_program, clCreateProgramWithSource,
               (cl_context context, cl_uint count, char const** texts, size_t const* lengths,
                cl_int* result),
               (context, count, texts, lengths, result))
RETURNS_HANDLE(cl_program, clCreateProgramWithBinary,
               (cl_context context, cl_uint count, cl_device_id const* devices,
                size_t const* lengths, unsigned char const** binaries, cl_int* statuses,
                cl_int* result),
               (context, count, devices, lengths, binaries, statuses, result))

// Builds.

cl_int clBuildProgram(cl_program program, cl_uint count, cl_device_id const* devices,
                      char const* options, void (*callback)(cl_program, void*), void* data)
{
  if (auto const status =
          status_for(fate_of(__func__, ordinary), CL_OUT_OF_HOST_MEMORY, CL_BUILD_PROGRAM_FAILURE))
    return status;
  return REAL(clBuildProgram)(program, count, devices, options, callback, data);
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_uint what, size_t room,
                             void* to, size_t* size)
{
  if (auto const status = status_for(fate_of(__func__, ordinary)))
    return status;
  if (what != CL_PROGRAM_BUILD_LOG)
    return REAL(clGetProgramBuildInfo)(program, device, what, room, to, size);
  if (size)
    *size = sizeof build_log;
  if (to)
    std::memcpy(to, build_log, std::min(room, sizeof build_log));
  return CL_SUCCESS;
}

// Buffers and commands.

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void* host,
                      cl_int* result)
{
  if (auto const status =
          status_for(fate_of(__func__, allocating), CL_MEM_OBJECT_ALLOCATION_FAILURE))
    return refused<cl_mem>(status, result);
  auto* const buffer = REAL(clCreateBuffer)(context, flags, bytes, host, result);
  if (buffer)
    state().buffers.insert(buffer);
  state().hollow_buffers.erase(buffer);
  if (state().is_full && state().is_numbering)
    state().hollow_buffers.insert(buffer);
  return buffer;
}

cl_kernel clCreateKernel(cl_program program, char const* name, cl_int* result)
{
  if (auto const status = status_for(fate_of(__func__, ordinary)))
    return refused<cl_kernel>(status, result);
  auto* const kernel = REAL(clCreateKernel)(program, name, result);
  std::scoped_lock const lock(state().mutex);
  state().arguments.erase(kernel);
  return kernel;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint slot, size_t bytes, void const* value)
{
  if (auto const status = status_for(fate_of(__func__, ordinary)))
    return status;
  cl_mem buffer = nullptr;
  if (value && bytes == sizeof(cl_mem))
    std::memcpy(static_cast<void*>(&buffer), value, bytes);
  state().arguments[kernel][slot] = {bytes, copy_of(static_cast<char const*>(value), bytes),
                                     state().buffers.contains(buffer) ? buffer : nullptr};
  return REAL(clSetKernelArg)(kernel, slot, bytes, value);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank,
                              size_t const* offset, size_t const* items, size_t const* group,
                              cl_uint count, cl_event const* list, cl_event* event)
{
  Command command{queue, count, list, event};
  auto const arguments = state().arguments[kernel];
  for (auto const& [slot, argument] : arguments)
    if (argument.buffer)
      command.buffers.push_back(argument.buffer);
  REAL(clRetainKernel)(kernel);
  std::shared_ptr<_cl_kernel> const kept(kernel, REAL(clReleaseKernel));
  auto const launch = [=, offset = copy_of(offset, rank), items = copy_of(items, rank),
                       group = copy_of(group, rank)] {
    for (auto const& [slot, argument] : arguments)
      REAL(clSetKernelArg)(kept.get(), slot, argument.size, data_or_null(argument.value));
    return REAL(clEnqueueNDRangeKernel)(queue, kept.get(), rank, data_or_null(offset), items.data(),
                                        data_or_null(group), 0, nullptr, nullptr);
  };
  return submit(fate_of(__func__, working), command, launch);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t bytes, void* to, cl_uint count, cl_event const* list,
                           cl_event* event)
{
  return submit(fate_of(__func__, working), {queue, count, list, event, {buffer}, blocks != 0},
                [=] {
                  return REAL(clEnqueueReadBuffer)(queue, buffer, CL_TRUE, offset, bytes, to, 0,
                                                   nullptr, nullptr);
                });
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                            size_t bytes, void const* from, cl_uint count, cl_event const* list,
                            cl_event* event)
{
  return submit(fate_of(__func__, working), {queue, count, list, event, {buffer}, blocks != 0},
                [=] {
                  return REAL(clEnqueueWriteBuffer)(queue, buffer, CL_TRUE, offset, bytes, from, 0,
                                                    nullptr, nullptr);
                });
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, void const* value, size_t size,
                           size_t offset, size_t bytes, cl_uint count, cl_event const* list,
                           cl_event* event)
{
  auto const fill = [=, pattern = copy_of(static_cast<char const*>(value), size)] {
    return REAL(clEnqueueFillBuffer)(queue, buffer, pattern.data(), size, offset, bytes, 0, nullptr,
                                     nullptr);
  };
  return submit(fate_of(__func__, working), {queue, count, list, event, {buffer}}, fill);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                           size_t to_offset, size_t bytes, cl_uint count, cl_event const* list,
                           cl_event* event)
{
  auto const copy = [=] {
    return REAL(clEnqueueCopyBuffer)(queue, from, to, from_offset, to_offset, bytes, 0, nullptr,
                                     nullptr);
  };
  return submit(fate_of(__func__, working), {queue, count, list, event, {from, to}}, copy);
}

/// Where a rectangular command reads and writes.
struct Rectangles
{
  Rectangles(size_t const* first, size_t const* second, size_t const* size)
    : first(copy_of(first, 3)), second(copy_of(second, 3)), size(copy_of(size, 3))
  {}

  std::vector<size_t> first, second, size;
};

#define MOVES_RECTANGLE(name, Pointer)                                                             \
  cl_int name(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t const* origin,         \
              size_t const* host_origin, size_t const* region, size_t pitch, size_t slice,         \
              size_t host_pitch, size_t host_slice, Pointer host, cl_uint count,                   \
              cl_event const* list, cl_event* event)                                               \
  {                                                                                                \
    auto const move = [=, at = Rectangles(origin, host_origin, region)] {                          \
      return REAL(name)(queue, buffer, CL_TRUE, at.first.data(), at.second.data(), at.size.data(), \
                        pitch, slice, host_pitch, host_slice, host, 0, nullptr, nullptr);          \
    };                                                                                             \
    return submit(fate_of(#name, working), {queue, count, list, event, {buffer}, blocks != 0},     \
                  move);                                                                           \
  }

MOVES_RECTANGLE(clEnqueueReadBufferRect, void*)
MOVES_RECTANGLE(clEnqueueWriteBufferRect, void const*)

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to,
                               size_t const* from_origin, size_t const* to_origin,
                               size_t const* region, size_t from_pitch, size_t from_slice,
                               size_t to_pitch, size_t to_slice, cl_uint count,
                               cl_event const* list, cl_event* event)
{
  auto const copy = [=, at = Rectangles(from_origin, to_origin, region)] {
    return REAL(clEnqueueCopyBufferRect)(queue, from, to, at.first.data(), at.second.data(),
                                         at.size.data(), from_pitch, from_slice, to_pitch, to_slice,
                                         0, nullptr, nullptr);
  };
  return submit(fate_of(__func__, working), {queue, count, list, event, {from, to}}, copy);
}

/// It must return an address, so it cannot be held back.
void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                         size_t offset, size_t bytes, cl_uint count, cl_event const* list,
                         cl_event* event, cl_int* result)
{
  if (auto const status =
          submit(fate_of(__func__, ordinary), {queue, count, list, event, {buffer}, blocks != 0}))
    return refused<void*>(status, result);
  let_commands_run();
  return REAL(clEnqueueMapBuffer)(queue, buffer, CL_TRUE, flags, offset, bytes, 0, nullptr, nullptr,
                                  result);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint count, cl_event const* list,
                                   cl_event* event)
{
  return submit(fate_of(__func__, ordinary), {queue, count, list, event});
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint count, cl_event const* list,
                                    cl_event* event)
{
  return submit(fate_of(__func__, ordinary), {queue, count, list, event});
}

// Waits.

cl_int clFlush(cl_command_queue queue)
{
  auto const status = doubtful(status_for(fate_of(__func__, ordinary)));
  return status != CL_SUCCESS ? status : REAL(clFlush)(queue);
}

cl_int clFinish(cl_command_queue queue)
{
  auto const status = doubtful(status_for(fate_of(__func__, ordinary)));
  return status != CL_SUCCESS ? status : finish(queue);
}

cl_int clWaitForEvents(cl_uint count, cl_event const* events)
{
  if (auto const status = doubtful(status_for(fate_of(__func__, ordinary))))
    return status;
  let_commands_run();
  auto const status = REAL(clWaitForEvents)(count, events);
  if (!any_failed(count, events))
    return status;
  state().failing_queues.clear();
  return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
}

cl_int clGetEventInfo(cl_event event, cl_uint what, size_t room, void* to, size_t* size)
{
  if (auto const status = doubtful(status_for(fate_of(__func__, ordinary))))
    return status;
  let_commands_run();
  auto const status = REAL(clGetEventInfo)(event, what, room, to, size);
  if (what == CL_EVENT_COMMAND_EXECUTION_STATUS && to && any_failed(1, &event))
    *static_cast<cl_int*>(to) = CL_OUT_OF_RESOURCES;
  return status;
}
