// The timing rules, tried on contenders that misbehave on purpose.
#include "runner/run.hpp"

#include "host_copy.hpp"
#include "runner/race.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <chrono>
#include <functional>
#include <memory>
#include <new>
#include <sstream>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>
#include <vector>

namespace rowfold::bench {
namespace {

using testing::HasSubstr;
using testing::SizeIs;
using tools::bad_input_or_result;
using tools::done;

using Call = std::function<void(const Problem&)>;

void multiply(const Problem& problem) {
  upload(plain_product<double>(problem), problem.y);
}

void multiply_wrongly(const Problem& problem) {
  auto y = plain_product<double>(problem);
  y.back() += 1e-9;
  upload(y, problem.y);
}

template <class Error>
Call throwing(const Error& error) {
  return [=](const Problem&) { throw error; };
}

Library library(const std::string& name, const std::vector<std::pair<std::string, Call>>& calls) {
  return {name, "1", [=](const Problem& problem) {
            Contenders all;
            for (const auto& call : calls) {
              all.push_back(std::make_unique<PlainCall>(call.first, [=] { call.second(problem); }));
            }
            return all;
          }};
}

constexpr Timing single_calls{7, 0, false, 0};

std::vector<Result> race_of(const std::vector<std::pair<std::string, Call>>& calls,
                            const Timing& timing = single_calls) {
  const Operands operands(DeviceMatrix({generators::generate("band:rows=20")}), Product(),
                          Precision::float64);
  return race({{operands, keep_all}}, {library("rowfold", calls)}, timing);
}

TEST(Race, AWrongResultIsNeverTimed) {
  bool first = true;
  const auto right_only_once = [&](const Problem& problem) {
    if (std::exchange(first, false)) multiply(problem);
  };
  const auto results = race_of({{"right", multiply},
                                {"lives off the previous y", [](const Problem&) {}},
                                {"slightly off", multiply_wrongly},
                                {"right only once", right_only_once}});
  ASSERT_THAT(results, SizeIs(4));
  EXPECT_THAT(results[0].samples_us, SizeIs(7));
  for (int i = 1; i < 4; ++i) {
    EXPECT_EQ(results[i].outcome, Outcome::wrong) << results[i].contender;
    EXPECT_THAT(results[i].samples_us, SizeIs(0));
  }
}

TEST(Race, AContenderThatThrowsCostsTheOthersNothing) {
  const auto results = race_of({{"too large", throwing(std::length_error("9 GB"))},
                                {"out of memory", throwing(std::bad_alloc())},
                                {"broken", throwing(std::runtime_error("oops"))},
                                {"right", multiply}});
  ASSERT_THAT(results, SizeIs(4));
  EXPECT_EQ(results[0].outcome, Outcome::declined);
  EXPECT_EQ(results[0].cause, "9 GB");
  EXPECT_EQ(results[1].outcome, Outcome::declined);
  EXPECT_EQ(results[2].outcome, Outcome::failed);
  EXPECT_THAT(results[3].samples_us, SizeIs(7));
}

TEST(Race, RoundsAreInterleaved) {
  std::string order;
  const auto noting = [&](char letter) {
    return [&order, letter](const Problem& problem) {
      if (order.empty() || order.back() != letter) order += letter;
      std::this_thread::sleep_for(std::chrono::milliseconds(2));  // So that noise ranks neither.
      multiply(problem);
    };
  };
  race_of({{"a", noting('a')}, {"b", noting('b')}});
  EXPECT_EQ(order, "abababababababab");  // The checks, and seven rounds.
}

TEST(Race, AWarmUpAddsCallsButNoSamples) {
  const auto calls_with = [](double warm_up_ms) {
    int calls = 0;
    const auto counting = [&](const Problem& problem) {
      ++calls;
      multiply(problem);
    };
    const auto results = race_of({{"counting", counting}}, {1, 0, false, warm_up_ms});
    EXPECT_THAT(results.at(0).samples_us, SizeIs(1));
    return calls;
  };
  EXPECT_EQ(calls_with(0), 4);  // Two checks, one call off the clock, and one on it.
  EXPECT_GT(calls_with(1000), 4);
}

Timing timing_of(std::vector<const char*> words) {
  words.insert(words.begin(), "rowfold-bench");
  const auto settings = parse_arguments(static_cast<int>(words.size()), words.data());
  return settings ? settings->timing : Timing{};
}

TEST(Race, TheWarmUpIsShorterInASuiteUnlessItIsGiven) {
  EXPECT_EQ(timing_of({"band"}).warm_up_ms, 25);
  EXPECT_EQ(timing_of({"--suite", "."}).warm_up_ms, 3);
  EXPECT_EQ(timing_of({"--suite", ".", "--warm-up-ms", "25"}).warm_up_ms, 25);
}

TEST(Race, LevelsThatCannotBeToldApartGetMoreSamples) {
  // A round makes two calls, so the handle is far the faster in one and far the slower in the next.
  const auto slow_in_turns = [](int first_slow_call) {
    return [call = first_slow_call](const Problem& problem) mutable {
      std::this_thread::sleep_for(std::chrono::milliseconds(call++ % 4 < 2 ? 4 : 1));
      multiply(problem);
    };
  };
  const auto results = race_of({{"one-shot", slow_in_turns(0)},
                                {"handle", slow_in_turns(2)},
                                {"kernel/ell", slow_in_turns(0)}},
                               {7, 0, false, 0, 60});
  EXPECT_THAT(results.at(0).samples_us, SizeIs(testing::Gt(7)));
  EXPECT_THAT(results.at(1).samples_us, SizeIs(results.at(0).samples_us.size()));
  EXPECT_THAT(results.at(2).samples_us, SizeIs(7));
  EXPECT_THAT(race_of({{"handle", multiply}}, {7, 0, false, 0, 60}).at(0).samples_us, SizeIs(7));
}

TEST(Race, OnlyTheOverviewOfOwnMatricesTakesMoreSamples) {
  const auto settles = [](std::vector<const char*> words) {
    return timing_of(std::move(words)).settle_seconds > 0;
  };
  EXPECT_TRUE(settles({"band"}));
  EXPECT_FALSE(settles({"band", "--samples", "7"}));
  EXPECT_FALSE(settles({"band", "--full"}));
  EXPECT_FALSE(settles({"--suite", "."}));
}

TEST(Race, OnlyAHopelessContenderHasFewerSamples) {
  const auto slow = [](const Problem& problem) {
    std::this_thread::sleep_for(std::chrono::milliseconds(400));
    multiply(problem);
  };
  const auto results = race_of({{"slow", slow}, {"fast", multiply}});
  EXPECT_THAT(results.at(0).samples_us, SizeIs(3));
  EXPECT_GE(results.at(0).time_us(), 400'000);
  EXPECT_THAT(results.at(1).samples_us, SizeIs(7));
}

TEST(Case, ComparesWithTheFastestPeerAndWithTheOneShotCall) {
  const auto result = [](const char* name, bool is_peer, double setup_us, double time_us) {
    return Result{name, is_peer, Outcome::timed, "", {}, setup_us, {}, {time_us, 1000, 0}};
  };
  const Case one{"m",
                 "other",
                 {},
                 {result("one-shot", false, 0, 10), result("plan", false, 100, 4),
                  result("kk", true, 50, 12), result("mkl", true, 50, 8)}};
  EXPECT_EQ(one.speed_up(one.results[1]), 2.0);
  EXPECT_EQ(one.break_even_calls(one.results[1]), 17.0);
  EXPECT_EQ(one.break_even_calls(one.results[2]), std::nullopt);
}

struct Ran {
  ExitStatus status;
  std::string out;
  std::string log;
};

Ran run_with(const Call& ours, const Call& peer, int unbound_threads = 1) {
  Settings settings;
  settings.matrices = {"band:rows=20"};
  settings.precision = Precision::float64;
  settings.full = true;
  settings.timing = single_calls;
  Machine machine;
  machine.threads = unbound_threads;
  machine.bandwidth_gbps = 1;
  std::ostringstream out;
  std::ostringstream log;
  const ExitStatus status =
      run(settings, machine,
          {library("rowfold", {{"plan", ours}}), library("peer", {{"kk", peer}})}, out, log);
  return {status, out.str(), log.str()};
}

TEST(Run, OurWrongResultOrFailureFailsTheRun) {
  const Ran ran = run_with(multiply_wrongly, multiply);
  EXPECT_EQ(ran.status, bad_input_or_result);
  EXPECT_THAT(ran.out, HasSubstr("WRONG"));
  EXPECT_THAT(ran.log, HasSubstr("plan on band:rows=20: 1 of the result's entries"));
  EXPECT_EQ(run_with(throwing(std::runtime_error("oops")), multiply).status, bad_input_or_result);
  EXPECT_EQ(run_with(throwing(std::length_error("large")), multiply).status, done);
}

TEST(Run, APeersWrongResultIsAWarningAndGivesNoSpeedUp) {
  const Ran ran = run_with(multiply, multiply_wrongly);
  EXPECT_EQ(ran.status, done);
  EXPECT_THAT(ran.log, HasSubstr("warning: kk on band:rows=20"));
  EXPECT_THAT(ran.out, testing::Not(HasSubstr("Geometric mean")));
  EXPECT_THAT(run_with(multiply, multiply).out, HasSubstr("Geometric mean"));
}

TEST(Run, WarnsOfSeveralThreadsThatAreNotBound) {
  EXPECT_THAT(run_with(multiply, multiply, 4).log, HasSubstr("OMP_PROC_BIND"));
  EXPECT_THAT(run_with(multiply, multiply, 1).log, testing::Not(HasSubstr("OMP_PROC_BIND")));
}

}  // namespace
}  // namespace rowfold::bench
