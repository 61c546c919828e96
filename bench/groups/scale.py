"""Size must not slow a step: each net runs with a crowd of a million tokens, and with one of ten."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import xgn
from measure import Baseline, Bench, BenchError, Group, Row, Workload, expect

MANY, FEW = 1_000_000, 10
STEPS = 20_000_000
SETTLING_STEPS = 10  # By then the whole crowd has entered and been tried.
INPUTS = 1000
TRANSITIONS = 100_000
COMPONENTS = 10_000


def crowd(size: int) -> str:
    return xgn.token("one", "hall", 1, interval=0, count=size)


def waiting(size: int) -> str:
    return xgn.net([xgn.transition("turn", ["hall"], {"hall": "true"})], [xgn.place("hall")], [crowd(size)])


def behind_full_place(size: int) -> str:
    transitions = [
        xgn.transition("admit", ["hall"], {"desk": "true"}),
        xgn.transition("dismiss", ["desk"], {"hall": "true"}),
    ]
    return xgn.net(transitions, [xgn.place("hall"), xgn.place("desk", capacity=1)], [crowd(size)])


def blocked(predicate: str, code: str = "", **hall: object) -> Callable[[int], str]:
    """The crowd has x = 1 and stays. A runner with x = 0, at the back of the same place, loops in every step."""
    return lambda size: xgn.net(
        [xgn.transition("turn", ["hall"], {"hall": predicate})],
        [xgn.place("hall", **hall)],
        [crowd(size), xgn.token("runner", "hall", 0)],
        code,
    )


def crowd_workload(name: str, description: str, model: Callable[[int], str]) -> Workload:
    def run(bench: Bench) -> Iterator[Row]:
        many, few = (bench.write(f"{name}-{size}.xml", model(size)) for size in (MANY, FEW))
        results = bench.results(many, "--until", str(STEPS))
        expect("the number of moves", results["moves"], STEPS, tolerance=1)
        expect("the size of the crowd", len(results["tokens"]), MANY, tolerance=1)

        # The short runs are subtracted, which leaves the steps without the cost of making and listing the crowd.
        lengths = (SETTLING_STEPS + STEPS, SETTLING_STEPS)
        commands = [[bench.gnrun, str(path), "--until", str(n)] for path in (many, few) for n in lengths]
        usages = bench.compare(*commands)
        with_many, with_few = (usages[i].seconds - usages[i + 1].seconds for i in (0, 2))
        if min(with_many, with_few) <= 0:
            raise BenchError("the timings are too noisy to subtract; raise --runs")
        yield Row(STEPS / with_many, "steps/s", usages[0].peak_mib, Baseline(f"{FEW} tokens", STEPS / with_few, 0.7))

    return Workload(name, f"a million tokens {description}", run)


def many_inputs(bench: Bench) -> Iterator[Row]:
    def model(inputs: int) -> str:
        lines = [f"line{i}" for i in range(inputs)]
        return xgn.net(
            [xgn.transition("start", lines, {"desk": "true"}), xgn.transition("end", ["desk"], {"out": "true"})],
            [*(xgn.place(line) for line in lines), xgn.place("desk", capacity=1), xgn.place("out")],
            [xgn.token(f"c{line}", line, 0, count=MANY // inputs, interval=0) for line in lines],
        )

    paths = [bench.write(f"many-inputs-{inputs}.xml", model(inputs)) for inputs in (INPUTS, FEW)]
    expect("the number of moves", bench.results(paths[0], "--until", "inf")["moves"], 2 * MANY)
    many, few = bench.compare(*([bench.gnrun, str(path), "--until", "inf"] for path in paths))
    yield Row(2 * MANY / many.seconds, "moves/s", many.peak_mib, Baseline(f"{FEW} inputs", 2 * MANY / few.seconds, 0.7))


def load(bench: Bench) -> Iterator[Row]:
    model = bench.write("load.xml", xgn.ring(TRANSITIONS, 10, 2))
    expect("the number of places", len(bench.results(model)["places"]), TRANSITIONS)
    usage = bench.time(model)
    yield Row(usage.seconds, "s", usage.peak_mib, Baseline("our goal", 2, 1))


def includes(setting: str) -> Callable[[Bench], Iterator[Row]]:
    def run(bench: Bench) -> Iterator[Row]:
        model = bench.write(
            "includes.xml",
            f"""<gn clock="event"><token id="job" host="s1.line"/><place id="s{COMPONENTS + 1}.line"/>
              <repeat var="i" from="1" to="{COMPONENTS}">
                <include component="station" prefix="s{{i}}." with="{setting}">
                  <join place="done" to="s{{i + 1}}.line"/>
                </include>
              </repeat></gn>""",
        )
        expect("the number of moves", bench.results(model)["moves"], 2 * COMPONENTS)
        usage = bench.time(model)
        yield Row(usage.seconds, "s", usage.peak_mib, Baseline("our goal", 2, 1))

    return run


GROUP = Group(
    "scale",
    [
        crowd_workload("crowd-waiting", "take turns, one in each step", waiting),
        crowd_workload("crowd-full", "queue for a place that holds one", behind_full_place),
        crowd_workload("crowd-held", "are held", blocked("true", delay="token.x * 1e9")),
        crowd_workload("crowd-own", "are blocked by their own characteristic", blocked("token.x == 0")),
        crowd_workload(
            "crowd-global",
            "are blocked by one global while another changes",
            blocked("token.x <= level", "var level = 0, laps = 0;", char="laps++;"),
        ),
        crowd_workload("crowd-due", "wait for their due time", blocked("time >= token.x * 1e9")),
        Workload("many-inputs", "a million tokens in 1,000 inputs compete for a place that holds one", many_inputs),
        Workload("load", "read and start a net of 100,000 transitions", load),
        Workload("includes", "read and start a net of 10,000 equal components", includes("service=1")),
        Workload("includes-unequal", "the same with other parameters for each", includes("service={i}")),
    ],
)
