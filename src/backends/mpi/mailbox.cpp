#include "backends/mpi/mailbox.hpp"

#include <boost/container_hash/hash.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

namespace vsip::impl::mpi
{
namespace
{

/// What a poster holds for a reader, of one epoch. With MPI's records, a notice costs a page.
constexpr std::size_t most_backlog = 64 << 20;
constexpr std::size_t cost_of_notice = 4096;
/// A reader that takes nothing from a full backlog for this long is presumed to want none of it.
constexpr std::chrono::seconds patience{5};
constexpr std::size_t most_taken = 1 << 16;

/// MPI counts in int.
template <typename Byte>
void in_parts(std::span<Byte> bytes, auto const& transfer)
{
  constexpr std::size_t most = 1 << 30;
  for (std::size_t done = 0; done < bytes.size(); done += most)
    transfer(bytes.data() + done, static_cast<int>(std::min(most, bytes.size() - done)));
}

std::size_t hash_of(std::span<std::byte const> bytes)
{
  return std::hash<std::string_view>()({reinterpret_cast<char const*>(bytes.data()), bytes.size()});
}

std::size_t statement_of(auto const& header)
{
  return boost::hash_value(std::pair(header.epoch, header.signature));
}

[[noreturn]] void reject_reader(processor_type poster, char const* problem)
{
  throw std::runtime_error(
      fmt::format("it asked for values of a view whose map it is not in, but processor {} {}",
                  poster, problem));
}

} // namespace

Mailbox::Mailbox(MPI_Comm own_communicator, length_type processors)
  : communicator_(own_communicator), peers_(processors)
{}

void Mailbox::post(Signature signature, std::span<processor_type const> readers,
                   std::span<std::byte const> values)
{
  std::shared_ptr<Bytes const> copy;
  for (auto const number : readers)
  {
    auto& reader = peer(number);
    if (reader.epoch_of_gap == reader.epoch)
      continue;
    if (has_room(reader))
    {
      if (!copy)
        copy = std::make_shared<Bytes const>(values.begin(), values.end());
      send(number, {reader.epoch, signature, values.size()}, copy);
    }
    else
    {
      reader.epoch_of_gap = reader.epoch;
      send(number, {.epoch = reader.epoch, .kind = Kind::gap});
    }
  }
}

void Mailbox::read(Signature signature, processor_type poster, std::span<std::byte> result)
{
  auto& source = peer(poster);
  for (;; skip(poster))
  {
    auto const& [header, values] = *peek(poster, true);
    if (header.kind == Kind::farewell || header.epoch > source.epoch)
      reject_reader(poster, "did not run that statement.");
    if (header.epoch < source.epoch)
      continue;
    if (header.kind == Kind::gap)
      reject_reader(poster, "was too far ahead to keep them. Add this processor to the map's set.");
    if (header.signature == signature && values.size() == result.size())
    {
      std::ranges::copy(values, result.begin());
      if (source.taken.size() == most_taken)
        source.taken.clear();
      source.taken[statement_of(header)] = hash_of(values);
      return source.next.reset();
    }
  }
}

void Mailbox::begin_epoch(processor_type number)
{
  auto const epoch = ++peer(number).epoch;
  peer(number).backlog = 0;
  forget_those_read(peer(number));
  // Looking costs as much as a short message, and most programs have no notices at all.
  if (!peer(number).has_posted && epoch % 8 != 1)
    return;
  while (auto const* const notice = peek(number, false))
  {
    if (notice->header.kind == Kind::farewell || notice->header.epoch >= epoch)
      return;
    skip(number);
  }
}

void Mailbox::say_farewell(processor_type number)
{
  send(number, {.epoch = peer(number).epoch, .kind = Kind::farewell});
}

bool Mailbox::has_parted_from(processor_type number)
{
  forget_those_read(peer(number));
  for (; auto const* const notice = peek(number, false); skip(number))
    if (notice->header.kind == Kind::farewell)
      return peer(number).unread.empty();
  return false;
}

void Mailbox::send(processor_type reader, Header const& header, std::shared_ptr<Bytes const> values)
{
  auto& posted = peer(reader).unread.emplace_back(Posted{header, std::move(values), {}});
  peer(reader).backlog += cost_of_notice + header.bytes;
  // A synchronous send completes only when it is received, which tells us the backlog.
  auto const start = [&](void const* data, int bytes) {
    VSIP_MPI(MPI_Issend, data, bytes, MPI_BYTE, reader, 0, communicator_,
             &posted.requests.emplace_back());
  };
  start(&posted.header, sizeof(Header));
  if (posted.values)
    in_parts(std::span(*posted.values), start);
}

bool Mailbox::forget_those_read(Peer& reader)
{
  auto const before = reader.unread.size();
  for (; !reader.unread.empty(); reader.unread.pop_front())
  {
    auto& [header, values, requests] = reader.unread.front();
    int is_read = 0;
    VSIP_MPI(MPI_Testall, static_cast<int>(requests.size()), requests.data(), &is_read,
             MPI_STATUSES_IGNORE);
    if (!is_read)
      break;
    if (header.epoch == reader.epoch)
    {
      reader.backlog -= cost_of_notice + header.bytes;
      reader.is_deaf = false;
    }
  }
  return reader.unread.size() != before;
}

bool Mailbox::has_room(Peer& reader)
{
  using Clock = std::chrono::steady_clock;
  for (auto last_read = Clock::now();; std::this_thread::yield())
  {
    if (forget_those_read(reader))
      last_read = Clock::now();
    if (reader.backlog < most_backlog)
      return true;
    reader.is_deaf |= Clock::now() - last_read > patience;
    if (reader.is_deaf)
      return false;
  }
}

Mailbox::Notice const* Mailbox::peek(processor_type poster, bool waits)
{
  auto& next = peer(poster).next;
  if (next)
    return &*next;
  int has_arrived = 1;
  if (!waits)
    VSIP_MPI(MPI_Iprobe, poster, 0, communicator_, &has_arrived, MPI_STATUS_IGNORE);
  if (!has_arrived)
    return nullptr;

  auto const receive = [&](void* data, int bytes) {
    VSIP_MPI(MPI_Recv, data, bytes, MPI_BYTE, poster, 0, communicator_, MPI_STATUS_IGNORE);
  };
  peer(poster).has_posted = true;
  auto& notice = next.emplace(Notice{});
  receive(&notice.header, sizeof(Header));
  notice.values.resize(notice.header.bytes);
  in_parts(std::span(notice.values), receive);
  return &notice;
}

void Mailbox::skip(processor_type poster)
{
  auto& source = peer(poster);
  auto const [header, values] = std::exchange(source.next, std::nullopt).value_or(Notice{});
  auto const twin = source.taken.find(statement_of(header));
  if (twin != source.taken.end() && twin->second != hash_of(values))
    reject_reader(poster, "ran that statement more often, so it may have had the wrong ones. Run "
                          "all such statements on this processor, or add it to the map's set.");
}

} // namespace vsip::impl::mpi
