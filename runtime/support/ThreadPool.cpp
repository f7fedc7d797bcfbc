#include "runtime/support/ThreadPool.h"

#include "runtime/support/Parallel.h"

#include <array>
#include <atomic>
#include <csignal>
#include <ctime>
#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace spcc::rt {
namespace {

enum State : uint32_t {
  Idle,
  Asleep,
  /// Whichever of the worker and the caller changes this runs the task.
  Posted,
  Running,
  /// Running, and the caller sleeps until it is done.
  Awaited,
  Stopping
};

/// All that a dispatch moves between two cores is this one cache line.
struct alignas(128) Mailbox {
  std::atomic<State> state;
  void (*task)(void *, int64_t);
  void *closure;
  pthread_t thread;

  bool change(State from, State to) { return state.compare_exchange_strong(from, to); }
  void sleepWhile(State value) {
    while (state.load(std::memory_order_acquire) == value)
      syscall(SYS_futex, &state, FUTEX_WAIT_PRIVATE, value, nullptr);
  }
  void setAndWake(State value) {
    State old = state.exchange(value);
    if (old == Asleep || old == Awaited)
      syscall(SYS_futex, &state, FUTEX_WAKE_PRIVATE, 1);
  }
};

/// The first is unused: index 0 is the caller.
std::array<Mailbox, kMaxThreads> mailboxes;
/// Its holder owns the variables below.
alignas(128) std::atomic<bool> isTaken;
int64_t workerCount;
bool cannotStartMore;
bool handlesFork;

int64_t nanoseconds() {
  timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

void relax() {
#ifdef __x86_64__
  __builtin_ia32_pause();
#else
  asm volatile("isb");
#endif
}

/// Waits for the state to leave `busy`: by spinning, then asleep in the state `asleep`.
void await(Mailbox &mailbox, State busy, State asleep) {
  constexpr int64_t kSpinNanoseconds = 150'000;
  int64_t deadline = 0;
  for (uint32_t spins = 1; mailbox.state.load(std::memory_order_acquire) == busy; ++spins) {
    relax();
    if (spins % 256 != 0)
      continue;
    if (deadline == 0)
      deadline = nanoseconds() + kSpinNanoseconds;
    else if (nanoseconds() > deadline && mailbox.change(busy, asleep))
      return mailbox.sleepWhile(asleep);
  }
}

void *work(void *argument) {
  auto &mailbox = *static_cast<Mailbox *>(argument);
  while (true) {
    await(mailbox, Idle, Asleep);
    if (mailbox.change(Posted, Running)) {
      mailbox.task(mailbox.closure, &mailbox - mailboxes.data());
      mailbox.setAndWake(Idle);
    } else if (mailbox.state.load() == Stopping) {
      return nullptr;
    }
  }
}

void forgetWorkers() {
  workerCount = 0;
  cannotStartMore = false;
  isTaken.store(false, std::memory_order_release);
}

void startWorkers(int64_t count) {
  handlesFork = handlesFork || pthread_atfork(nullptr, nullptr, forgetWorkers) == 0;
  if (!handlesFork)
    return;
  // The host's signals are for the host's threads.
  sigset_t all;
  sigset_t previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  while (workerCount < count && !cannotStartMore) {
    Mailbox &mailbox = mailboxes[workerCount + 1];
    mailbox.state = Idle;
    if (pthread_create(&mailbox.thread, nullptr, work, &mailbox) == 0)
      ++workerCount;
    else
      cannotStartMore = true;
  }
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
}

/// The threads must be gone before a shared library's code is.
[[gnu::destructor]] void stopAtExit() { stopPool(); }

} // namespace

void runOnPool(int64_t count, void (*task)(void *, int64_t), void *closure) {
  bool hasPool = !isTaken.exchange(true, std::memory_order_acquire);
  if (hasPool && workerCount < count - 1 && !cannotStartMore)
    startWorkers(count - 1);
  int64_t helpers = hasPool ? std::min(workerCount, count - 1) : 0;

  for (int64_t i = 1; i <= helpers; ++i) {
    mailboxes[i].task = task;
    mailboxes[i].closure = closure;
    mailboxes[i].setAndWake(Posted);
  }
  task(closure, 0);
  for (int64_t i = 1; i < count; ++i)
    if (i > helpers || (mailboxes[i].state.load() == Posted && mailboxes[i].change(Posted, Idle)))
      task(closure, i);
  for (int64_t i = 1; i <= helpers; ++i)
    await(mailboxes[i], Running, Awaited);

  if (hasPool)
    isTaken.store(false, std::memory_order_release);
}

void stopPool() {
  if (isTaken.exchange(true, std::memory_order_acquire))
    return;
  for (int64_t i = 1; i <= workerCount; ++i)
    mailboxes[i].setAndWake(Stopping);
  for (int64_t i = 1; i <= workerCount; ++i)
    pthread_join(mailboxes[i].thread, nullptr);
  forgetWorkers();
}

} // namespace spcc::rt
