"""Has llvm-objdump print the other readings of an instruction, where the records leave an operand raw."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from webref.decode.cutting import Cutter, Question
from webref.decode.machine import Machine
from webref.decode.reader import Reader
from webref.queries.encodings.answers import Decoded, OtherReading
from webref.queries.instructions.target import Target


def print_raw_readings(instructions: Sequence[Decoded], cutter: Cutter, target: Target) -> None:
    def questions(decoded: Decoded, reading: OtherReading) -> dict[Question, list[str]]:
        """With the processors that each answers for. Generations give one number different names."""
        data = bytes.fromhex(decoded.bytes)[: reading.size]
        if not cutter.reader.dialect.needs_processor:
            return {Question(data, reading.record): reading.processors}
        families = defaultdict(list)
        for cpu in reading.processors:
            families[target.processors[cpu].family].append(cpu)
        return {
            Question(data, _record_on(cutter.reader.machine, cpus[0], data) or reading.record, cpus[0]): cpus
            for cpus in families.values()
        }

    def printed(decoded: Decoded, reading: OtherReading) -> Iterator[OtherReading]:
        by_text, records = defaultdict[str, list[str]](list), dict[str, str]()
        for question, processors in questions(decoded, reading).items():
            text = texts.get(question) or reading.text
            by_text[text] += processors
            records.setdefault(text, question.record)
        for text in sorted(by_text, key=lambda text: text != decoded.assembly) or [reading.text]:
            summary = target.set_of(by_text[text]).summary
            record = records.get(text, reading.record)
            yield replace(reading, record=record, text=text, processors=by_text[text], summary=summary)

    raw = [(decoded, reading) for decoded in instructions for reading in decoded.readings if _is_raw(reading)]
    texts = cutter.texts_as({question for pair in raw for question in questions(*pair)})
    for decoded in instructions if raw else ():
        split = (printed(decoded, each) if _is_raw(each) else [each] for each in decoded.readings)
        decoded.readings = [reading for readings in split for reading in readings]


def _record_on(machine: Machine, cpu: str, data: bytes) -> str:
    reader = Reader(machine, cpu)
    reading = reader.reading(data, reader.step(data, 0, ()).spot, reader.setting)
    return reading.match.row.name if reading else ""


def _is_raw(reading: OtherReading) -> bool:
    return "<" in reading.text
