"""Has gdb show the values of a beans program: `gdb -x gdb_values.py PROGRAM`."""

import gdb

# These tags, and the offsets below, follow object.h, array.h and text.h in include/beans/abi.
STRING_TAG, BIG_NUMBER_TAG, FIRST_ARRAY_TAG = 0xFD00, 0xFD01, 0xFE00
OTHER_KINDS = {BIG_NUMBER_TAG: "big number", 0xFD02: "reference", 0xFD03: "thunk", 0xFD04: "task",
               0xFD05: "promise", 0xFD06: "handle", 0xFCFF: "closure"}
MOST_BYTES = 200


class Word:
    """A small value is a number, or the index of a constructor without fields."""

    def __init__(self, bits: int) -> None:
        self.bits = bits

    def read(self, offset: int, size: int) -> bytes:
        return bytes(gdb.selected_inferior().read_memory(self.bits + offset, size))

    def number(self, offset: int, size: int) -> int:
        return int.from_bytes(self.read(offset, size), "little")

    def to_string(self) -> str:
        if self.bits % 2 == 1:
            return str((self.bits - (self.bits >> 63 << 64)) >> 1)
        tag = self.number(4, 2)
        if tag == STRING_TAG:
            size = self.number(8, 8)
            text = self.read(32, min(size, MOST_BYTES)).decode(errors="replace")
            return f'"{text}"' + ("..." if size > MOST_BYTES else "")
        if tag >= FIRST_ARRAY_TAG:
            return f"<array of {self.number(8, 8)} at {self.bits:#x}>"
        return f"<{OTHER_KINDS.get(tag, f'constructor {tag}')} at {self.bits:#x}>"


def printer_for(value: "gdb.Value") -> Word | None:
    is_word = str(value.type.strip_typedefs()) == "beans::Object *"
    return Word(int(value)) if is_word and not value.is_optimized_out and int(value) != 0 else None


gdb.pretty_printers.append(printer_for)
