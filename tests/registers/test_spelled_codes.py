"""The constraints that a target's C++ spells, which llc is then asked about."""

from webref.compiler.asm_codes import codes_in

BODY = """\
  switch (Constraint[0]) {
  case 'k': // not 'c'
    return C_RegisterClass;
  case 'Y':
    switch (Constraint[1]) {
    case 'z':
    case '2':
      return C_Register;
    }
  case 'w':
    break;
  }
  if (Constraint == "cr" || Constraint == "{flags}")
"""


def test_letters_second_letters_and_strings_have_their_lines():
    assert list(codes_in(BODY)) == [("k", 1), ("Y", 3), ("Yz", 5), ("Y2", 6), ("w", 9), ("cr", 12)]
