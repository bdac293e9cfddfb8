// A live recording has no end but a signal, which must not cost the results so far.
#pragma once

#include <clvsip/files.hpp>

namespace tool
{

/// While it lives, SIGINT, SIGTERM, SIGHUP and SIGPIPE ask the command to finish. A recording that
/// is a pipe ends at once, even during a read; the reader of a file has to ask `requested`.
///
///   Interrupt const interrupt(recording);
///   while (!Interrupt::requested() && recording.read(block)) ...
///   output.commit();
///   Interrupt::pass_on();
///
/// Two seconds later, a standard output that has stalled is given up, and another signal kills.
class Interrupt
{
public:
  /// There is one at a time, and the thread that reads makes it.
  explicit Interrupt(clvsip::Recording const&);
  ~Interrupt();

  Interrupt(Interrupt const&) = delete;
  Interrupt& operator=(Interrupt const&) = delete;

  static bool requested();
  /// If a signal has come, ends the program by it, so that a shell stops its script too.
  static void pass_on();
};

} // namespace tool
