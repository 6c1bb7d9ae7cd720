"""A class on one server, on loopback: thirty visitors move Learn controls while three run assessments."""

import argparse
import asyncio
import contextlib
import random
import sys
import time
from dataclasses import dataclass, field

import numpy as np
import psutil
from websockets.asyncio.client import connect

import assess_core as ac
from assess_app import canvas
from assess_app.glossary import TERMS
from assess_app.text import literal
from assess_core.examples import EXAMPLES
from assess_core.models.catalogue import CATALOGUE
from benchmarks.driver import serving
from benchmarks.wire import Client

MOVE_SECONDS = 5
ANALYSTS = ("credit", "heart", "direct_mail")
MODELS = ("lda", "logistic", "tree", "forest")
IDEAS = sorted({(page, idea) for page, ideas in TERMS.items() for idea in ideas} | {("case_study", "")})


@dataclass
class Round:
    redraws: list = field(default_factory=list)
    verdicts: list = field(default_factory=list)
    errors: list = field(default_factory=list)
    crossed: int = 0


@contextlib.asynccontextmanager
async def visiting(address, record):
    async with connect(
        f"{address.replace('http', 'ws')}/_stcore/stream", max_size=None, ping_interval=None, proxy=None
    ) as socket:
        client = Client(socket)
        yield client
        record.errors += client.errors


def sees_others(client, own=None):
    return any(literal(EXAMPLES[key].title) in client.text for key in ANALYSTS if key != own)


async def student(address, number, until, record):
    rng = random.Random(number)
    page, idea = IDEAS[number % len(IDEAS)]
    await asyncio.sleep(rng.uniform(0, MOVE_SECONDS))
    async with visiting(address, record) as client:
        await client.open(page, f"idea={idea}")
        while (now := time.monotonic()) < until:
            record.redraws.append(await move(client, rng))
            drawn = any(each.component_name == canvas.NAME for each in client.widgets("bidi_component"))
            record.errors += ["a lesson drew no chart"] * (not drawn)
            await asyncio.sleep(now + MOVE_SECONDS - time.monotonic())
        await client.open("compare")
        record.crossed += "There is no data yet" not in client.text


def move(client, rng):
    """Move one of the lesson's sliders anywhere in its range."""
    if not client.widgets("slider"):
        return client.set(client.widget("button", "New sample"), trigger_value=True)
    slider = rng.choice(client.widgets("slider"))
    if slider.options:
        return client.set(slider, string_array_value={"data": [rng.choice(slider.options)]})
    steps = rng.randint(0, round((slider.max - slider.min) / slider.step))
    return client.set(
        slider, double_array_value={"data": [min(slider.min + steps * slider.step, slider.max)]}
    )


async def analyst(address, example, until, record):
    async with visiting(address, record) as client:
        await client.open("data")
        await client.set(
            next(each for each in client.widgets("button") if f"example.{example}" in each.id),
            trigger_value=True,
        )
        await client.wait_for_job()
        while True:  # At least once, so that even a short round has a verdict to check.
            seed = random.randrange(1000)
            await client.open("plan")
            await client.set(
                client.widgets("button_group")[0],
                string_array_value={"data": [CATALOGUE[key].label for key in MODELS]},
            )
            await client.set(client.widget("number_input", "Seed"), double_value=seed)
            await client.set(client.widget("button", "Run"), trigger_value=True)
            await client.wait_for_job()
            await client.open_tab("How sure?")
            record.verdicts.append((example, seed, client.text))
            record.crossed += sees_others(client, example)
            if time.monotonic() >= until:
                return


async def one_round(address, seconds, students):
    record, until = Round(), time.monotonic() + seconds
    await asyncio.gather(
        *(student(address, number, until, record) for number in range(students)),
        *(analyst(address, example, until, record) for example in ANALYSTS),
    )
    return record


def is_own_verdict(key, seed, text):
    example = EXAMPLES[key]
    models = [ac.Model(model, name=CATALOGUE[model].label) for model in MODELS]
    result = ac.assess(ac.Dataset(example.load(), example.outcome, example.positive), models, seed=seed)
    return literal(" ".join(ac.Study(result).decide(cases=example.cases).verdict.details)) in text


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=8)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--students", type=int, default=30)
    arguments, rounds = parser.parse_args(), []
    # Work is dropped after a minute instead of an hour, so that a few rounds show where memory settles.
    with serving(ASSESS_KEEP_MINUTES="1") as (address, process):
        print(
            "| Round | Redraws | Median | 95% within | Slowest | Runs | Errors | Crossed | Server | Workers |"
        )
        print("|---" * 10 + "|")
        for number in range(1, arguments.rounds + 1):
            rounds.append(record := asyncio.run(one_round(address, arguments.seconds, arguments.students)))
            server = psutil.Process(process.pid)
            memory = (
                server.memory_info().rss,
                sum(child.memory_info().rss for child in server.children(recursive=True)),
            )
            times = (f"{value:.2f} s" for value in np.percentile(record.redraws, [50, 95, 100]))
            cells = (
                number,
                len(record.redraws),
                *times,
                len(record.verdicts),
                len(record.errors),
                record.crossed,
            )
            print(
                "|",
                " | ".join([*map(str, cells), *(f"{size / 1e6:.0f} MB" for size in memory)]),
                "|",
                flush=True,
            )
    last = {verdict[0]: verdict for record in rounds for verdict in record.verdicts}
    right = sum(is_own_verdict(*verdict) for verdict in last.values())
    print(
        f"\n{right} of the {len(last)} analysts' last verdicts equal the core's on their own table and seed."
    )
    errors = [error for record in rounds for error in record.errors]
    print(*set(errors), sep="\n")
    sys.exit(bool(errors or any(record.crossed for record in rounds) or right < len(ANALYSTS)))


if __name__ == "__main__":
    main()
