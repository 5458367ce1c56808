"""From LLVM's MC tests: a few lines for each opcode, and a sample of byte strings to check the decoder on."""

import random
from collections import defaultdict
from collections.abc import Iterator

from webref.catalog.context import Context
from webref.catalog.encodings.machine_code import Encoded
from webref.catalog.encodings.mc_tests import Expectation, McTest, bytes_in
from webref.catalog.instructions.records import Instructions
from webref.model.encodings.formats import ByteSamples, Invocation, OpcodeExamples, TestLine
from webref.model.facts import Fact, Notice
from webref.model.places import Place

_TESTS = "llvm/test/MC"
_MAX_EXAMPLES = 6
_SAMPLE_SIZE = 2500
_INPUTS_FOR_EACH_TEST = 40
_SAMPLE_STRIDE = 17

# With the assembly text and its offset.
_Found = tuple[McTest, Expectation, Invocation, str, int]


def derive(context: Context) -> Iterator[Fact | Notice]:
    unit, instructions = context.unit, context.shared(Instructions)
    is_guest = any(other.name == unit.target for other in context.units if other.name != unit.name)
    if not unit.target or is_guest:  # R600 shares AMDGPU's folder, and has no tests in it
        return
    chance = random.Random(unit.name)
    pool: list[tuple[Invocation, str]] = []
    lines: dict[str, dict[tuple[str, str], _Found]] = defaultdict(dict)
    states_encodings = False
    for test in _tests(context, unit.target):
        states_encodings |= "encoding: [0x" in test.text
        for expectation, is_first in test.expectations(_SAMPLE_STRIDE):
            if invocation := test.invocation(expectation):
                pool.append((invocation, expectation.digits))
                assembly = test.assembly(expectation) if is_first else None
                if assembly and (mnemonic := instructions.mnemonic_in(_unprefixed(assembly[0]))):
                    key = _unprefixed(assembly[0]).partition(" ")[0], invocation.cpu or invocation.triple
                    lines[mnemonic].setdefault(key, (test, expectation, invocation, *assembly))
        inputs, invocations = test.inputs(), list(test.invocations.values())
        for digits in chance.sample(inputs, min(len(inputs), _INPUTS_FOR_EACH_TEST)) if invocations else ():
            pool.append((chance.choice(invocations), digits))
    yield from _examples(unit.name, {name: lines[name] for name in instructions.by_mnemonic if name in lines})
    if states_encodings and not lines:
        yield Notice(
            unit.name, f"Opcodes have no examples: webref cannot read the checks in {_TESTS}/{unit.target}."
        )
    if pool and context.shared(Encoded).decodable:
        yield _samples(unit.name, pool, chance)


def _unprefixed(text: str) -> str:
    return text.partition("} ")[2] if text.startswith("{") and text[1:2].isalpha() else text


def _tests(context: Context, target: str) -> Iterator[McTest]:
    for folder in (f"{_TESTS}/{target}", f"{_TESTS}/Disassembler/{target}"):
        for path in context.tree.walk(folder):
            if path.endswith((".s", ".txt")) and (data := context.tree.read(path)):
                yield McTest(path, data)


def _examples(unit: str, lines: dict[str, dict[tuple[str, str], _Found]]) -> Iterator[OpcodeExamples]:
    chosen = {mnemonic: [found[key] for key in _varied(list(found))] for mnemonic, found in lines.items()}
    offsets = defaultdict(set)
    for test, *_, offset in (line for found in chosen.values() for line in found):
        offsets[test].add(offset)
    numbers = {test: test.line_numbers(wanted) for test, wanted in offsets.items()}
    for mnemonic, found in chosen.items():
        quoted = (
            TestLine(text, Place(test.path, numbers[test][offset]), bytes_in(expectation.digits), invocation)
            for test, expectation, invocation, text, offset in found
        )
        yield OpcodeExamples(unit=unit, name=mnemonic, lines=tuple(quoted))


def _varied(keys: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Of spellings and processors, those that repeat the fewest; short spellings are the plain ones."""
    keys, chosen = sorted(keys, key=lambda key: (len(key[0]), key[0].endswith("_dpp"))), []
    repeats: dict[str, int] = defaultdict(int)
    for _ in range(min(len(keys), _MAX_EXAMPLES)):
        word, cpu = min(keys, key=lambda key: repeats[key[0]] + repeats[key[1]])
        keys.remove((word, cpu))
        chosen.append((word, cpu))
        repeats[word] += 1
        repeats[cpu] += 1
    return chosen


def _samples(unit: str, pool: list[tuple[Invocation, str]], chance: random.Random) -> ByteSamples:
    groups = defaultdict(list)
    distinct = list(dict.fromkeys(pool))
    for invocation, digits in chance.sample(distinct, min(len(distinct), _SAMPLE_SIZE)):
        groups[invocation].append(bytes_in(digits))
    return ByteSamples(unit=unit, name="", groups=sorted(groups.items()))
